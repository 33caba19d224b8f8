#pragma once

#include <torch/csrc/autograd/autograd.h>

#include "outback/nn/backends/torch/flat_net.hpp"
#include "outback/nn/learning/gradient.hpp"

namespace outback::detail {

// Any architecture's losses, on any device. Each thread takes a slice of the batch through
// autograd, and then a range of the weights, for which it adds up the slices in order. The device
// is waited for once, at the end.
class AutogradGradient final : public Gradient {
 public:
  using MakeNet = std::function<std::unique_ptr<Net>()>;

  AutogradGradient(const FlatNet& live, MakeNet make, torch::Tensor gradient,
                   const Learner::Options& options)
      : live_(live),
        make_net_(std::move(make)),
        threads_(options.threads),
        parallel_for_(options.parallel_for),
        policy_in_trunk_(options.policy_in_trunk),
        gradient_(std::move(gradient)),
        ranges_(live.layout.divide(gradient_, threads_)) {}

  Measures measure(Batch batch) override {
    const TargetCounts counts(batch);
    std::vector<torch::Tensor> sums(slice_count(batch));
    std::vector<torch::Tensor> highest(sums.size());
    for_each_slice(batch, [&](int index, const Samples& slice) {
      const torch::NoGradGuard no_grad;
      const Net::Outputs outputs = live_.net->forward(slice);
      const Net::Losses losses = live_.net->losses(slice, outputs);
      const torch::Tensor entropy = -(losses.log_policy.exp() * losses.log_policy).sum();
      sums[index] = torch::stack({losses.value, losses.policy, entropy});
      highest[index] = outputs.hidden.amax(0);
    });
    const torch::Tensor dead = torch::stack(highest).amax(0).le(0).to(torch::kFloat).mean();
    const auto read = read_all({torch::stack(sums).sum(0), dead.view(1)});
    return {.value_loss = read[0] / counts.scores,
            .policy_loss = read[1] / counts.policies,
            .policy_entropy = read[2] / counts.policies,
            .dead_units = read[3]};
  }

  Measures find(Batch batch, double policy_weight) override {
    const TargetCounts counts(batch);
    std::vector<torch::Tensor> sums(slice_count(batch));
    while (shares_.size() < sums.size()) {
      shares_.push_back(shares_.empty() ? gradient_ : torch::zeros_like(gradient_));
      nets_.push_back(live_.with_same_weights(make_net_()));
    }
    for_each_slice(batch, [&](int index, const Samples& slice) {
      Net& net = *nets_[index];
      const Net::Losses losses = net.losses(slice, net.forward(slice, policy_in_trunk_));
      differentiate(
          net, losses.value / counts.scores + losses.policy * (policy_weight / counts.policies),
          shares_[index]);
      sums[index] = torch::stack({losses.value.detach(), losses.policy.detach()});
    });

    std::vector<torch::Tensor> squares(ranges_.size());
    parallel_for_(static_cast<int>(ranges_.size()), [&](int index) {
      const torch::Tensor& range = ranges_[index];
      for (std::size_t slice = 1; slice < sums.size(); ++slice)
        range.add_(shares_[slice].narrow(0, range.storage_offset(), range.size(0)));
      squares[index] = range.dot(range);
    });
    const auto read = read_all({torch::stack(sums).sum(0), torch::stack(squares).sum().view(1)});
    return {.value_loss = read[0] / counts.scores,
            .policy_loss = read[1] / counts.policies,
            .gradient_norm = std::sqrt(read[2])};
  }

 private:
  static std::vector<float> read_all(const std::vector<torch::Tensor>& lists) {
    const torch::Tensor all = torch::cat(lists).cpu();
    return {all.data_ptr<float>(), all.data_ptr<float>() + all.numel()};
  }

  // Each slice costs a pass over all the weights, so none is very small.
  int slice_count(Batch batch) const {
    return std::clamp(static_cast<int>(batch.size()) / 64, 1, threads_);
  }

  template <class Work>
  void for_each_slice(Batch batch, Work work) const {
    const int count = slice_count(batch);
    parallel_for_(count, [&](int index) {
      Samples slice;
      const std::size_t first = batch.size() * index / count;
      const Batch part = batch.subspan(first, batch.size() * (index + 1) / count - first);
      for (const SampleRef& ref : part) ref.samples->prefetch(ref.index);
      for (const SampleRef& ref : part) slice.add(*ref.samples, ref.index, 1);
      work(index, slice);
    });
  }

  void differentiate(const Net& net, const torch::Tensor& loss, const torch::Tensor& flat) const {
    const auto gradients =
        torch::autograd::grad({loss}, net.parameters(), {}, {}, false, /*allow_unused=*/true);
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      const torch::Tensor into = live_.layout.parameters()[i].in(flat);
      // A slice with no moves in it leaves the policy head without a gradient.
      gradients[i].defined() ? into.copy_(gradients[i]) : into.zero_();
    }
  }

  const FlatNet& live_;
  MakeNet make_net_;
  int threads_;
  ParallelFor parallel_for_;
  float policy_in_trunk_;
  torch::Tensor gradient_;
  std::vector<torch::Tensor> ranges_;  // of the gradient
  std::vector<torch::Tensor> shares_;  // each slice's gradient; the first is the whole's too
  // One for each slice, since autograd writes to a parameter's node whenever it is used.
  std::vector<std::unique_ptr<Net>> nets_;
};

}  // namespace outback::detail

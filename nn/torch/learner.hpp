#pragma once

#include <cmath>
#include <stdexcept>

#include "outback/nn/backend.hpp"
#include "outback/nn/torch/net.hpp"

namespace outback::detail {

class TorchLearner final : public Learner {
 public:
  TorchLearner(const Signature& signature, const Shape& shape, torch::Device device)
      : net_(signature, shape), device_(device) {
    net_.to(device);
    for (const auto& parameter : net_.named_parameters()) {
      names_.push_back(parameter.key());
      weights_.push_back(parameter.value());
      averages_.push_back(parameter.value().detach().clone());
      means_.push_back(torch::zeros_like(parameter.value()));
      squares_.push_back(torch::zeros_like(parameter.value()));
    }
  }

  Measures step(const Samples& batch, const StepSettings& settings) override {
    const TorchThread thread;
    const Losses losses = losses_on(batch, net_.forward(batch));
    net_.zero_grad();
    (losses.value + settings.policy_weight * losses.policy).backward();

    const torch::NoGradGuard no_grad;
    std::vector<torch::Tensor> gradients;
    torch::Tensor square_norm = torch::zeros({}, device_);
    for (const torch::Tensor& weight : weights_) {
      // A batch with no moves in it leaves the policy head without a gradient.
      gradients.push_back(weight.grad().defined() ? weight.grad().contiguous()
                                                  : torch::zeros_like(weight));
      square_norm += gradients.back().view(-1).dot(gradients.back().view(-1));
    }
    const Measures measures{.value_loss = losses.value.item<float>(),
                            .policy_loss = losses.policy.item<float>(),
                            .gradient_norm = std::sqrt(square_norm.item<float>())};
    if (!std::isfinite(measures.value_loss + measures.policy_loss + measures.gradient_norm)) {
      throw std::runtime_error(
          "the loss or its gradient is no longer finite: lower optimiser.learning_rate");
    }

    // The fused kernel is one pass over the weights, where torch::optim::AdamW makes seven. Its
    // step count only corrects Adam's early bias, so it may stop where a float does.
    steps_ += 1;
    const std::vector<torch::Tensor> steps(weights_.size(), steps_.to(device_));
    const double excess = std::max(1.0, measures.gradient_norm / settings.clip_norm);
    at::_fused_adamw_(weights_, gradients, means_, squares_, {}, steps, settings.learning_rate,
                      /*beta1=*/0.9, /*beta2=*/0.995, settings.weight_decay, settings.epsilon,
                      /*amsgrad=*/false, /*maximize=*/false,
                      /*grad_scale=*/torch::full({}, excess, device_), {});
    return measures;
  }

  Measures measure(const Samples& batch) override {
    const TorchThread thread;
    const torch::NoGradGuard no_grad;
    const Net::Outputs outputs = net_.forward(batch);
    const Losses losses = losses_on(batch, outputs);
    const torch::Tensor entropy = -(losses.log_policy.exp() * losses.log_policy).sum();
    return {.value_loss = losses.value.item<float>(),
            .policy_loss = losses.policy.item<float>(),
            .policy_entropy = entropy.item<float>() / losses.policy_samples,
            .dead_units = outputs.hidden.amax(0).le(0).to(torch::kFloat).mean().item<float>()};
  }

  Tensors average(double share) override {
    const TorchThread thread;
    Tensors result;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (share > 0) averages_[i].lerp_(weights_[i].detach(), share);
      result[names_[i]] = export_tensor(averages_[i]);
    }
    return result;
  }

  void set_weights(const Tensors& weights) override {
    const TorchThread thread;
    net_.load_weights(weights);
    for (std::size_t i = 0; i < names_.size(); ++i) averages_[i].copy_(weights_[i].detach());
  }

  Tensors state() const override {
    Tensors state;
    for_each_part(
        [&](const std::string& name, const auto& part) { state[name] = export_tensor(part); });
    return state;
  }

  void restore(const Tensors& state) override {
    const TorchThread thread;
    for_each_part(
        [&](const std::string& name, const auto& part) { import_tensor(state, name, part); });
  }

 private:
  struct Losses {
    torch::Tensor value;
    torch::Tensor policy;
    torch::Tensor log_policy;
    float policy_samples;
  };

  Losses losses_on(const Samples& batch, const Net::Outputs& outputs) const {
    // Each target sums to 1, or to 0 where there is none, so their sums count the samples.
    const torch::Tensor scores = net_.by_team(batch.score_targets);
    const torch::Tensor value =
        -(scores * outputs.team_logits.log_softmax(1)).sum() / scores.sum().clamp_min(1);

    // A softmax over each sample's own moves, however many it has.
    const torch::Tensor& sample = outputs.move_sample;
    const torch::Tensor zeros = torch::zeros({batch.size()}, device_);
    const torch::Tensor highest =
        zeros.scatter_reduce(0, sample, outputs.move_logits.detach(), "amax", false);
    const torch::Tensor shifted = outputs.move_logits - highest.gather(0, sample);
    const torch::Tensor sums = zeros.scatter_add(0, sample, shifted.exp());
    const torch::Tensor log_policy = shifted - sums.clamp_min(0.5).log().gather(0, sample);
    const torch::Tensor targets = to_tensor(batch.policy_targets, device_);
    const float samples = std::max(1.0F, std::round(targets.sum().item<float>()));
    return {value, -targets.dot(log_policy) / samples, log_policy, samples};
  }

  template <class Visit>
  void for_each_part(Visit visit) const {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      visit(names_[i], averages_[i]);
      visit("current." + names_[i], weights_[i]);
      visit("adam.mean." + names_[i], means_[i]);
      visit("adam.square." + names_[i], squares_[i]);
    }
    visit("adam.steps", steps_);
  }

  Net net_;
  torch::Device device_;
  std::vector<std::string> names_;
  std::vector<torch::Tensor> weights_;
  std::vector<torch::Tensor> averages_;
  std::vector<torch::Tensor> means_;
  std::vector<torch::Tensor> squares_;
  torch::Tensor steps_ = torch::zeros({});
};

}  // namespace outback::detail

#pragma once

#include <mutex>
#include <string>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <torch/cuda.h>
#include <torch/utils.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/math_threads.hpp"
#include "outback/nn/backends/torch/bags.hpp"
#include "outback/nn/backends/torch/trunks.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/nn/learning/samples.hpp"

namespace outback::detail {

// Sets up the calling thread for LibTorch while it lives: no thread pool, so that --threads holds,
// and no subnormal numbers, into which Adam's averages for rare features would decay and crawl.
class TorchThread {
 public:
  TorchThread() {
    if (depth++ > 0) return;
    at::get_num_threads();
    before_ = MathThreads().exchange();
    at::globalContext().setFlushDenormal(true);
  }
  TorchThread(const TorchThread&) = delete;
  TorchThread& operator=(const TorchThread&) = delete;
  ~TorchThread() {
    if (--depth > 0) return;
    before_.exchange();
    at::globalContext().setFlushDenormal(false);
  }

 private:
  static inline thread_local int depth = 0;
  MathThreads before_;
};

inline Tensor export_tensor(const torch::Tensor& tensor) {
  const torch::Tensor flat = tensor.detach().cpu().contiguous();
  return Tensor::of<float>({flat.data_ptr<float>(), static_cast<std::size_t>(flat.numel())},
                           flat.sizes().vec());
}

inline void import_tensor(const Tensors& tensors, const std::string& name,
                          const torch::Tensor& into) {
  const auto values =
      find_tensor(tensors, name, dtype_of<float>, into.sizes().vec()).values<float>();
  into.detach().copy_(
      to_tensor(std::vector(values.begin(), values.end()), into.device()).view(into.sizes()));
}

// The model family that Shape describes.
class Net : public torch::nn::Module {
 public:
  struct Outputs {
    torch::Tensor hidden;       // [samples, width]
    torch::Tensor team_logits;  // [samples, teams]
    torch::Tensor move_logits;  // [moves]
    torch::Tensor move_sample;  // [moves]: which sample each belongs to
  };

  // Sums over the samples that have each target.
  struct Losses {
    torch::Tensor value;
    torch::Tensor policy;
    torch::Tensor log_policy;  // [moves]
  };

  Net(const Signature& signature, const Shape& shape) {
    const auto trunk = trunks.find(shape.architecture);
    if (trunk == trunks.end()) refuse("unknown architecture {}", quote(shape.architecture));
    embedding_ =
        register_parameter("embedding", torch::zeros({signature.feature_count, shape.width}));
    bias_ = register_parameter("bias", torch::zeros({shape.width}));
    move_embedding_ = register_parameter(
        "move_embedding", torch::zeros({signature.move_feature_count, shape.policy_width}));
    trunk_ = register_module("trunk", trunk->second(shape));
    value_hidden_ =
        register_module("value_hidden", torch::nn::Linear(shape.width, shape.value_width));
    value_out_ =
        register_module("value_out", torch::nn::Linear(shape.value_width, signature.teams));
    policy_ = register_module("policy", torch::nn::Linear(shape.width, shape.policy_width));
  }

  Outputs forward(const Samples& batch, float policy_in_trunk = 1) {
    const torch::Device device = embedding_.device();
    const Bags features{{batch.features.begin(), batch.features.end()}, batch.feature_offsets};
    Outputs out;
    out.hidden = trunk_->forward(SumRows::of(embedding_, features) + bias_);
    const torch::Tensor corrections = value_out_(value_hidden_(out.hidden).relu());
    out.team_logits = corrections + by_team(batch.team_logits);

    const std::size_t moves = batch.move_logits.size();
    const auto features_per_move = static_cast<std::int32_t>(batch.features_per_move());
    Bags move_features{{batch.move_features.begin(), batch.move_features.end()}, {0}};
    Bags sample_of_move{{}, {0}};
    move_features.offsets.reserve(moves + 1);
    for (int sample = 0; sample < batch.size(); ++sample) {
      for (auto move = batch.move_offsets[sample]; move < batch.move_offsets[sample + 1]; ++move) {
        move_features.offsets.push_back((move + 1) * features_per_move);
        sample_of_move.items.push_back(sample);
        sample_of_move.offsets.push_back(move + 1);
      }
    }
    out.move_sample = to_tensor(sample_of_move.items, device).to(torch::kInt64);
    out.move_logits = to_tensor(batch.move_logits, device);
    if (moves > 0) {
      // The same units, with only that share of their gradient.
      const torch::Tensor hidden =
          policy_in_trunk == 1 ? out.hidden : out.hidden.detach().lerp(out.hidden, policy_in_trunk);
      out.move_logits = out.move_logits + (SumRows::of(policy_(hidden), sample_of_move) *
                                           SumRows::of(move_embedding_, move_features))
                                              .sum(1);
    }
    return out;
  }

  Losses losses(const Samples& batch, const Outputs& outputs) const {
    const torch::Device device = embedding_.device();
    const torch::Tensor value =
        -(by_team(batch.score_targets) * outputs.team_logits.log_softmax(1)).sum();

    // A softmax over each sample's own moves, however many it has.
    const torch::Tensor& sample = outputs.move_sample;
    const torch::Tensor zeros = torch::zeros({batch.size()}, device);
    const torch::Tensor highest =
        zeros.scatter_reduce(0, sample, outputs.move_logits.detach(), "amax", false);
    const torch::Tensor shifted = outputs.move_logits - highest.gather(0, sample);
    const torch::Tensor sums = zeros.scatter_add(0, sample, shifted.exp());
    const torch::Tensor log_policy = shifted - sums.clamp_min(0.5).log().gather(0, sample);
    return {value, -to_tensor(batch.policy_targets, device).dot(log_policy), log_policy};
  }

  void load_weights(const Tensors& weights) {
    for (const auto& parameter : named_parameters()) {
      import_tensor(weights, parameter.key(), parameter.value());
    }
  }

 private:
  // A column of Samples with max_seats values to a sample, as [samples, teams].
  torch::Tensor by_team(const std::vector<float>& column) const {
    return to_tensor(column, embedding_.device())
        .view({-1, max_seats})
        .slice(1, 0, value_out_->options.out_features());
  }

  torch::Tensor embedding_;
  torch::Tensor bias_;
  torch::Tensor move_embedding_;
  std::shared_ptr<Trunk> trunk_;
  torch::nn::Linear value_hidden_{nullptr};
  torch::nn::Linear value_out_{nullptr};
  torch::nn::Linear policy_{nullptr};
};

// The seed decides only the trunk's weights, which LibTorch draws from its one global generator.
inline std::unique_ptr<Net> make_net(const Signature& signature, const Shape& shape,
                                     std::uint64_t seed = 0) {
  static std::mutex generator_mutex;
  const std::scoped_lock lock(generator_mutex);
  at::Generator generator = at::detail::getDefaultCPUGenerator();
  const torch::Tensor state = generator.get_state();  // it is Python's too
  generator.set_current_seed(seed);
  auto net = std::make_unique<Net>(signature, shape);
  generator.set_state(state);
  return net;
}

inline std::unique_ptr<Net> make_untrained_net(const Signature& signature, const Shape& shape,
                                               std::uint64_t seed) {
  auto net = make_net(signature, shape, seed);
  auto parameters = net->named_parameters();
  const Tensors weights = untrained_weights(signature, shape, seed);
  for (const auto& named : weights) import_tensor(weights, named.first, parameters[named.first]);
  return net;
}

}  // namespace outback::detail

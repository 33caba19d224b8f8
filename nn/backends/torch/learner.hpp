#pragma once

#include "outback/nn/backends/torch/autograd_gradient.hpp"
#include "outback/nn/backends/torch/average.hpp"
#include "outback/nn/learning/learner.hpp"

namespace outback::detail {

class TorchLearner final : public Learner {
 public:
  TorchLearner(const Signature& signature, const Shape& shape, const Options& options)
      : device_(options.device),
        options_(for_device(options, device_)),
        live_(make_untrained_net(signature, shape, options.seed), device_),
        gradient_(torch::zeros_like(live_.weights)),
        means_(torch::zeros_like(live_.weights)),
        squares_(torch::zeros_like(live_.weights)),
        steps_(torch::zeros({}, device_)),
        excess_(torch::zeros({}, device_)),
        average_(signature, shape, device_),
        differentiator_(
            live_, [signature, shape] { return make_net(signature, shape); }, gradient_, options_) {
    divide_weights();
    reset_average();
  }

  Measures measure(Batch batch) override {
    const TorchThread thread;
    return batch.empty() ? Measures() : differentiator_.measure(batch);
  }

  Measures find_gradient(Batch batch, double policy_weight) override {
    const TorchThread thread;
    const Measures measures = differentiator_.find(batch, policy_weight);
    gradient_norm_ = measures.gradient_norm;
    return measures;
  }

  // The fused kernel is one pass over the weights, where torch::optim::AdamW makes seven. Its step
  // count only corrects Adam's early bias, so it may stop where a float does.
  void apply_gradient(const StepSettings& settings) override {
    const TorchThread thread;
    steps_.fill_(++step_count_);
    std::optional<torch::Tensor> excess;
    if (gradient_norm_ > settings.clip_norm)
      excess = excess_.fill_(gradient_norm_ / settings.clip_norm);
    options_.parallel_for(static_cast<int>(ranges_.size()), [&](int index) {
      const Range& range = ranges_[index];
      at::_fused_adamw_(range.weights, range.gradient, range.means, range.squares, {}, steps_,
                        settings.learning_rate, adam_beta1, adam_beta2, settings.weight_decay,
                        settings.epsilon, /*amsgrad=*/false,
                        /*maximize=*/false, /*grad_scale=*/excess, {});
    });
  }

  void move_average(double share) override {
    const TorchThread thread;
    average_.replace([&](const torch::Tensor& next) {
      options_.parallel_for(static_cast<int>(ranges_.size()), [&](int index) {
        const torch::Tensor& weights = ranges_[index].weights;
        const auto same_range = [&](const torch::Tensor& flat) {
          return flat.narrow(0, weights.storage_offset(), weights.size(0));
        };
        torch::Tensor into = same_range(next);
        at::lerp_out(into, same_range(average_.weights()), weights, share);
      });
    });
  }

  AverageWeights average_weights() const override { return average_.publish(); }

  void set_weights(const Tensors& weights) override {
    const TorchThread thread;
    live_.layout.import_from(weights, "", live_.weights);
    reset_average();
  }

  Tensors state() const override {
    const TorchThread thread;
    Tensors state{{"adam.steps", export_tensor(steps_)}};
    live_.layout.export_to(state, "", average_.weights());
    for (const auto& [prefix, flat] : stored_parts()) live_.layout.export_to(state, prefix, flat);
    return state;
  }

  void restore(const Tensors& state) override {
    const TorchThread thread;
    import_tensor(state, "adam.steps", steps_);
    step_count_ = steps_.item<float>();
    average_.replace([&](const torch::Tensor& next) { live_.layout.import_from(state, "", next); });
    for (const auto& [prefix, flat] : stored_parts()) live_.layout.import_from(state, prefix, flat);
  }

 private:
  // The same elements of each, for one task.
  struct Range {
    torch::Tensor weights;
    torch::Tensor gradient;
    torch::Tensor means;
    torch::Tensor squares;
  };

  static Options for_device(Options options, torch::Device device) {
    if (!device.is_cpu()) options.threads = 1;  // a GPU does best with all the work in one piece
    options.parallel_for = [parallel_for = options.parallel_for](
                               int count, const std::function<void(int)>& task) {
      parallel_for(count, [&](int index) {
        const TorchThread thread;
        task(index);
      });
    };
    return options;
  }

  // On a CPU, ranges that are worth a call, and enough of them for a thread that joins late.
  void divide_weights() {
    constexpr std::int64_t smallest = 16384;
    const std::int64_t count = device_.is_cpu()
                                   ? std::clamp<std::int64_t>(live_.layout.size() / smallest, 1,
                                                              4 * std::int64_t{options_.threads})
                                   : 1;
    const auto weights = live_.layout.divide(live_.weights, count);
    const auto gradient = live_.layout.divide(gradient_, count);
    const auto means = live_.layout.divide(means_, count);
    const auto squares = live_.layout.divide(squares_, count);
    for (std::size_t i = 0; i < weights.size(); ++i)
      ranges_.push_back({weights[i], gradient[i], means[i], squares[i]});
  }

  void reset_average() {
    average_.replace([&](const torch::Tensor& next) { next.copy_(live_.weights); });
  }

  std::vector<std::pair<std::string, torch::Tensor>> stored_parts() const {
    return {{"current.", live_.weights}, {"adam.mean.", means_}, {"adam.square.", squares_}};
  }

  torch::Device device_;
  Options options_;
  FlatNet live_;
  torch::Tensor gradient_;
  torch::Tensor means_;
  torch::Tensor squares_;
  float step_count_ = 0;
  torch::Tensor steps_;   // that count, on the device
  torch::Tensor excess_;  // what the gradient is divided by, to clip it
  RunningAverage average_;
  AutogradGradient differentiator_;
  std::vector<Range> ranges_;
  double gradient_norm_ = 0;
};

}  // namespace outback::detail

#pragma once

#include <mutex>

#include "outback/engine/base/spares.hpp"
#include "outback/nn/backends/torch/flat_net.hpp"
#include "outback/nn/backends/torch/network.hpp"
#include "outback/nn/inference/sparse_network.hpp"
#include "outback/nn/learning/learner.hpp"

namespace outback::detail {

// A running average of weights. Each move of it is written to another FlatNet, which players then
// read where it lies, so publishing copies nothing. One that nobody reads any more is used again.
class RunningAverage {
 public:
  RunningAverage(Signature signature, Shape shape, torch::Device device)
      : signature_(std::move(signature)), shape_(std::move(shape)), device_(device) {}

  const torch::Tensor& weights() const { return current_->weights; }

  // write(flat) fills in the new average, and may read weights().
  template <class Write>
  void replace(Write write) {
    std::shared_ptr<FlatNet> next = spares_.take();
    write(next->weights);
    current_ = std::move(next);
  }

  AverageWeights publish() const {
    const auto tensors = [flat = current_] {
      const TorchThread thread;
      Tensors exported;
      flat->layout.export_to(exported, "", flat->weights);
      return exported;
    };
    if (shape_.is_sparse()) return {make_sparse_network({signature_, shape_, tensors()}), tensors};
    const std::shared_ptr<Net> net(current_, current_->net.get());
    return {std::make_shared<TorchNetwork>(net, signature_, device_), tensors};
  }

 private:
  Signature signature_;
  Shape shape_;
  torch::Device device_;
  Spares<FlatNet> spares_{[this] {
    auto made = std::make_unique<FlatNet>(make_net(signature_, shape_), device_);
    made->net->eval();
    return made;
  }};
  std::shared_ptr<FlatNet> current_;
};

}  // namespace outback::detail

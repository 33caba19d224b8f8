#pragma once

#include <memory>
#include <string>
#include <vector>

#include "outback/nn/backends/torch/net.hpp"

namespace outback::detail {

// Where each of a Net's parameters lies in one flat tensor. The optimiser and the average then work
// on any range of the weights in one call, whatever their shapes.
class FlatLayout {
 public:
  static constexpr std::int64_t cache_line = 16;  // floats

  struct Parameter {
    std::string name;
    std::vector<std::int64_t> shape;
    std::int64_t first;
    std::int64_t size;

    torch::Tensor in(const torch::Tensor& flat) const {
      return flat.narrow(0, first, size).view(shape);
    }
  };

  explicit FlatLayout(const Net& net) {
    for (const auto& named : net.named_parameters()) {
      const torch::Tensor& value = named.value();
      parameters_.push_back({named.key(), value.sizes().vec(), size_, value.numel()});
      size_ += (value.numel() + cache_line - 1) / cache_line * cache_line;
    }
  }

  std::int64_t size() const { return size_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }

  // Views that divide a flat tensor into about this many equal runs of whole cache lines.
  std::vector<torch::Tensor> divide(const torch::Tensor& flat, std::int64_t ranges) const {
    return flat.split((size_ / cache_line + ranges - 1) / ranges * cache_line);
  }

  void export_to(Tensors& tensors, const std::string& prefix, const torch::Tensor& flat) const {
    const torch::Tensor on_cpu = flat.cpu();
    for (const Parameter& each : parameters_)
      tensors[prefix + each.name] = export_tensor(each.in(on_cpu));
  }

  void import_from(const Tensors& tensors, const std::string& prefix,
                   const torch::Tensor& flat) const {
    for (const Parameter& each : parameters_)
      import_tensor(tensors, prefix + each.name, each.in(flat));
  }

 private:
  std::vector<Parameter> parameters_;
  std::int64_t size_ = 0;
};

// A Net whose parameters are views of `weights`.
struct FlatNet {
  FlatNet(std::unique_ptr<Net> made, torch::Device device)
      : net(std::move(made)), layout(*net), weights(torch::zeros({layout.size()}, device)) {
    net->to(device);
    auto parameters = net->named_parameters();
    for (const auto& each : layout.parameters()) {
      const torch::Tensor& parameter = parameters[each.name];
      parameter.set_data(each.in(weights).copy_(parameter.detach()));
    }
  }

  // Makes another of the same shape read these weights too.
  std::unique_ptr<Net> with_same_weights(std::unique_ptr<Net> other) const {
    other->to(weights.device());
    auto parameters = other->named_parameters();
    for (const auto& each : layout.parameters()) parameters[each.name].set_data(each.in(weights));
    return other;
  }

  std::unique_ptr<Net> net;
  FlatLayout layout;
  torch::Tensor weights;
};

}  // namespace outback::detail

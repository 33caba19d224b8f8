// The only translation unit that sees LibTorch, whose headers are slow to compile.

#include "outback/nn/backends/backend.hpp"

#include "outback/nn/backends/torch/learner.hpp"
#include "outback/nn/backends/torch/network.hpp"

namespace outback::detail {
namespace {

class TorchBackend final : public Backend {
 public:
  std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                        const Learner::Options& options) const override {
    const TorchThread thread;
    return std::make_unique<TorchLearner>(signature, shape, options);
  }

  std::shared_ptr<const Network> make_network(const Model& model,
                                              const std::string& device) const override {
    const TorchThread thread;
    std::shared_ptr<Net> net = make_net(model.signature, model.shape);
    net->load_weights(model.weights);
    net->to(torch::Device(device));
    net->eval();
    return std::make_shared<TorchNetwork>(std::move(net), model.signature, torch::Device(device));
  }

  std::vector<std::string> architectures() const override {
    std::vector<std::string> names;
    names.reserve(trunks.size());
    for (const auto& trunk : trunks) names.push_back(trunk.first);
    return names;
  }

  int gpu_count(const std::string& wanted) const override {
    if (!at::detail::getCUDAHooks().isBuilt()) {
      refuse(
          "there is no device {}: this LibTorch has no CUDA. Use --device cpu, or build against "
          "one "
          "that has",
          quote(wanted));
    }
    const int count = static_cast<unsigned char>(torch::cuda::device_count());
    if (count > 0) return count;
    refuse(
        "there is no device {}: CUDA is built in, and finds 0 GPUs. Check the driver and "
        "CUDA_VISIBLE_DEVICES, or use --device cpu",
        quote(wanted));
  }
};

}  // namespace
}  // namespace outback::detail

const outback::Backend* outback_torch_backend() {
  static const outback::detail::TorchBackend backend;
  return &backend;
}

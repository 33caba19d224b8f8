#include "outback/nn/backends/backend.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/module.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/onnx/network.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/nn/inference/sparse_network.hpp"
#include "outback/nn/learning/sparse_learner.hpp"

namespace outback {
namespace {

bool has_torch() { return !libtorch_version().empty() && host_libraries().other_torch.empty(); }

std::shared_ptr<const Network> make_module_network(const Model& model,
                                                   [[maybe_unused]] const std::string& device) {
  if (model.weights.contains("script")) {
    refuse(
        "it holds TorchScript, which can run any code and so is not loaded. If you trust it, "
        "convert it once, from Python, with outback.upgrade(path)");
  }
  if (!model.weights.contains("graph")) {
    refuse(
        "its module could not be exported, so only Python can play it: load its weights with "
        "outback.load_weights");
  }
#if OUTBACK_ONNX
  return make_onnx_network(model, full_device_name(device));
#else
  refuse(
      "a module's model needs ONNX Runtime, and this build has none: configure it with "
      "-DOUTBACK_ONNX=ON");
#endif
}

}  // namespace

std::shared_ptr<const Network> make_network(const Model& model, const std::string& device) {
  if (model.shape.is_module()) return make_module_network(model, device);
  const bool is_left_to_eigen =
      !has_torch() && device == "cpu" && model.shape.architecture == "residual";
  if (model.shape.is_sparse() || is_left_to_eigen) return make_sparse_network(model);
  return torch_backend().make_network(model, full_device_name(device));
}

std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                      const Learner::Options& options) {
  if (shape.is_sparse() && options.device == "cpu") {
    return make_sparse_learner(signature, shape, untrained_weights(signature, shape, options.seed),
                               options);
  }
  Learner::Options in_full = options;
  in_full.device = full_device_name(options.device);
  return torch_backend().make_learner(signature, shape, in_full);
}

std::string full_device_name(const std::string& device) {
  if (device == "cpu") return device;
  if (device != "cuda" && !device.starts_with("cuda:"))
    refuse("the device must be cpu, cuda or cuda:N, not {}", quote(device));
  const int gpus = has_torch() ? torch_backend().gpu_count(device) : 1;
  if (device == "cuda") return formatted("cuda:{}", rank_on_this_machine() % gpus);
  const auto index = parse_integer("the N of cuda:N", device.substr(5), 0, 127);
  if (has_torch() && index >= gpus)
    refuse("there is no device {}: CUDA finds {} GPUs", quote(device), gpus);
  return formatted("cuda:{}", index);
}

const Backend& torch_backend() {
  if (!has_torch()) {
    const std::string& other = host_libraries().other_torch;
    refuse(
        "a built-in network needs LibTorch to train with more than one layer, or on a GPU, and {}. "
        "Use a one-layer network on the CPU, or a PyTorch module of your own. Or build Outback "
        "from its source: `pip install --no-build-isolation .` beside your PyTorch, or CMake with "
        "-DOUTBACK_TORCH=ON",
        other.empty() ? "this build has none"
                      : formatted("this build is for LibTorch {} in {}, not for your PyTorch {}",
                                  libtorch_version(), quote(libtorch_folder()), printable(other)));
  }
  static const Backend* const backend = reinterpret_cast<decltype(&outback_torch_backend)>(
      load_module("torch", "outback_torch_backend", "LibTorch"))();
  return *backend;
}

HostLibraries& host_libraries() {
  static HostLibraries found{std::string(environment_variable("OUTBACK_ONNXRUNTIME")),
                             std::string(environment_variable("OUTBACK_OTHER_PYTORCH"))};
  return found;
}

std::string_view libtorch_version() { return OUTBACK_TORCH_VERSION; }
std::string_view libtorch_folder() { return OUTBACK_TORCH_FOLDER; }

}  // namespace outback

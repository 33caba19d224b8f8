#pragma once

// Which code runs a model. LibTorch and ONNX Runtime are loaded on first use, so that other
// commands never pay for them.

#include <memory>
#include <string>
#include <vector>

#include "outback/nn/inference/network.hpp"
#include "outback/nn/learning/learner.hpp"
#include "outback/nn/learning/samples.hpp"

namespace outback {

// Eigen for the one-layer architectures, which is far quicker on single positions, ONNX Runtime for
// a module, and otherwise LibTorch. The last two run on `device`. Throws an InputError if the
// weights do not fit the shape.
std::shared_ptr<const Network> make_network(const Model& model, const std::string& device = "cpu");

// Its heads start at zero, so that it first plays by the head start alone.
std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                      const Learner::Options& options);

// A device is "cpu", "cuda" or "cuda:N". This gives a GPU its number, which under MPI is another
// for each rank on a machine. Throws an InputError for one that is known not to be there.
std::string full_device_name(const std::string& device);

// All that the rest of the program knows of LibTorch. Devices have their full names.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                                const Learner::Options& options) const = 0;
  virtual std::shared_ptr<const Network> make_network(const Model& model,
                                                      const std::string& device) const = 0;
  virtual std::vector<std::string> architectures() const = 0;
  // Throws an InputError about the device that is wanted, if there are none.
  virtual int gpu_count(const std::string& wanted) const = 0;
};

// Throws an InputError if this build has none, or must not load it.
const Backend& torch_backend();

// What the Python package has found among the user's own packages. It sets this before any work,
// and passes it to the command in OUTBACK_ONNXRUNTIME and OUTBACK_OTHER_PYTORCH.
struct HostLibraries {
  std::string onnx_runtime;  // its file
  std::string other_torch;   // the version of a PyTorch that is not the one that we were built for
};
HostLibraries& host_libraries();

// The LibTorch that we were built for. Both are empty if there is none.
std::string_view libtorch_version();
std::string_view libtorch_folder();

}  // namespace outback

// The entry point of LibTorch's module.
extern "C" const outback::Backend* outback_torch_backend();

#pragma once

// All that the rest of the program knows of LibTorch. The code behind it is a library of its own,
// loaded on first use, so that commands which do not train never pay for it.

#include <memory>
#include <string>
#include <vector>

#include "outback/nn/network.hpp"
#include "outback/nn/samples.hpp"

namespace outback {

// Means over a batch, in nats. The losses are cross-entropies.
struct Measures {
  float value_loss = 0;
  float policy_loss = 0;
  float policy_entropy = 0;  // from measure() only, like dead_units
  float dead_units = 0;      // the share of hidden units that no sample turned on
  float gradient_norm = 0;   // from step() only, before clipping
};

struct StepSettings {
  double learning_rate;
  double weight_decay;
  double clip_norm;
  double policy_weight;
  double epsilon = 1e-7;
};

// A network in training, with its AdamW state and a running average of its weights. It uses one
// thread: the caller's.
class Learner {
 public:
  virtual ~Learner() = default;

  // Throws, and changes nothing, if the loss or the gradient is not finite.
  virtual Measures step(const Samples& batch, const StepSettings& settings) = 0;
  virtual Measures measure(const Samples& batch) = 0;

  // Moves the average this share of the way to the current weights, and returns it.
  virtual Tensors average(double share) = 0;
  // Starts from these weights, and from an average equal to them.
  virtual void set_weights(const Tensors& weights) = 0;

  // All that an exact resume needs.
  virtual Tensors state() const = 0;
  virtual void restore(const Tensors& state) = 0;
};

// A device is "cpu", "cuda" or "cuda:N". One that is not there throws an InputError.
class Backend {
 public:
  virtual ~Backend() = default;

  // Its heads start at zero, so that it first plays by the head start alone.
  virtual std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                                std::uint64_t seed,
                                                const std::string& device) const = 0;
  virtual std::shared_ptr<const Network> make_network(const Model& model,
                                                      const std::string& device) const = 0;
  virtual std::vector<std::string> architectures() const = 0;
  virtual void require_device(const std::string& device) const = 0;
};

bool has_torch();
// Throws an InputError in a build without it.
const Backend& torch_backend();

}  // namespace outback

// The library's one entry point.
extern "C" const outback::Backend* outback_torch_backend();

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "outback/engine/base/parallel_for.hpp"
#include "outback/nn/inference/network.hpp"
#include "outback/nn/learning/samples.hpp"

namespace outback {

// Means over a batch, in nats. The losses are cross-entropies.
struct Measures {
  float value_loss = 0;
  float policy_loss = 0;
  float policy_entropy = 0;  // from measuring only, like dead_units
  float dead_units = 0;      // the share of hidden units that no sample turned on
  float gradient_norm = 0;   // from a step only, before clipping
  // From a step with a user's own loss, which has no value_loss or policy_loss, or own optimiser.
  std::map<std::string, float> own_losses{};
  std::optional<double> own_learning_rate{};
};

inline constexpr double adam_beta1 = 0.9;
inline constexpr double adam_beta2 = 0.995;

struct StepSettings {
  double learning_rate;
  double weight_decay;
  double clip_norm;
  double policy_weight;
  double epsilon = 1e-7;
};

// A sample where it lies, so that a batch copies none.
struct SampleRef {
  const Samples* samples;
  int index;
  // Which targets it has. A batch's are counted before any of its samples is read.
  bool has_score;
  bool has_policy;

  static SampleRef to(const Samples& samples, int index);
};
using Batch = std::span<const SampleRef>;

std::vector<SampleRef> refer_to_all(const Samples& samples);

// The average weights at one moment. They never change, so any thread may use them.
struct AverageWeights {
  std::shared_ptr<const Network> network;
  std::function<Tensors()> tensors;
};

// A network in training, with its AdamW state and a running average of its weights. One thread at a
// time may call it, and it shares its work among others. Its sums are taken in a fixed order, so
// the same batches give the same weights whichever thread does what.
class Learner {
 public:
  struct Options {
    std::uint64_t seed = 0;
    std::string device = "cpu";
    int threads = 1;
    ParallelFor parallel_for = serial_for;
    // The share of the policy loss's gradient that goes on into the layers that both heads read.
    float policy_in_trunk = 1;
  };

  virtual ~Learner() = default;

  virtual Measures measure(Batch batch) = 0;
  // Of the value loss, plus the policy loss times its weight.
  virtual Measures find_gradient(Batch batch, double policy_weight) = 0;
  // The one that was found last.
  virtual void apply_gradient(const StepSettings& settings) = 0;

  // Moves the average this share of the way to the current weights.
  virtual void move_average(double share) = 0;
  virtual AverageWeights average_weights() const = 0;
  // Starts from these weights, and from an average equal to them.
  virtual void set_weights(const Tensors& weights) = 0;

  // All that an exact resume needs.
  virtual Tensors state() const = 0;
  virtual void restore(const Tensors& state) = 0;
};

}  // namespace outback

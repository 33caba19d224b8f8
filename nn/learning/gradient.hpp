#pragma once

#include <algorithm>

#include "outback/nn/learning/learner.hpp"

namespace outback {

// The losses of a learner's weights. It was told where those are, and where their gradient goes.
class Gradient {
 public:
  virtual ~Gradient() = default;

  virtual Measures measure(Batch batch) = 0;
  virtual Measures find(Batch batch, double policy_weight) = 0;
};

// What each loss is a mean over: the samples that have its target, or 1 if none has.
struct TargetCounts {
  explicit TargetCounts(Batch batch)
      : scores(at_least_one(std::ranges::count(batch, true, &SampleRef::has_score))),
        policies(at_least_one(std::ranges::count(batch, true, &SampleRef::has_policy))) {}

  float scores;
  float policies;

 private:
  static float at_least_one(std::ptrdiff_t count) {
    return std::max(static_cast<float>(count), 1.0F);
  }
};

}  // namespace outback

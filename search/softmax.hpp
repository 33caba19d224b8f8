#pragma once

#include <span>

namespace outback {

// Below the highest. It keeps probabilities clear of subnormal numbers, which are slow.
inline constexpr float least_logit = -40;

// `probabilities` has the size of `logits`, and may be the same memory.
void softmax(std::span<const float> logits, std::span<float> probabilities, float temperature = 1);

}  // namespace outback

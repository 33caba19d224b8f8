#include "outback/nn/backends/untrained.hpp"

#include <cmath>
#include <numeric>

#include "outback/nn/backends/backend.hpp"

namespace outback {

Tensors untrained_weights(const Signature& signature, const Shape& shape, std::uint64_t seed) {
  Tensors weights;
  Rng rng(seed);
  const auto add = [&](const char* name, const Dimensions& size, float spread, float mean = 0) {
    std::vector<float> values(
        std::reduce(size.begin(), size.end(), std::int64_t{1}, std::multiplies()));
    for (float& value : values) value = mean + spread * (2 * rng.uniform() - 1);
    weights[name] = Tensor::of<float>(values, size);
  };
  const float linear = 1 / std::sqrt(static_cast<float>(shape.width));
  add("embedding", {signature.feature_count, shape.width}, 0.05F);
  add("bias", {shape.width}, 0, 0.1F);
  add("move_embedding", {signature.move_feature_count, shape.policy_width}, 0.17F);
  add("value_hidden.weight", {shape.value_width, shape.width}, linear);
  add("value_hidden.bias", {shape.value_width}, linear);
  add("value_out.weight", {signature.teams, shape.value_width}, 0);
  add("value_out.bias", {signature.teams}, 0);
  add("policy.weight", {shape.policy_width, shape.width}, 0);
  add("policy.bias", {shape.policy_width}, 0);
  return weights;
}

Model untrained_model(const Signature& signature, const Shape& shape, std::uint64_t seed) {
  if (shape.is_sparse()) return {signature, shape, untrained_weights(signature, shape, seed)};
  return {signature, shape,
          make_learner(signature, shape, {.seed = seed})->average_weights().tensors()};
}

}  // namespace outback

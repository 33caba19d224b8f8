#pragma once

#include "outback/nn/models/model.hpp"

namespace outback {

// A new run's weights, for all but the trunk. Its heads start at zero, so that it first plays by
// the head start alone.
Tensors untrained_weights(const Signature& signature, const Shape& shape, std::uint64_t seed);

// With the trunk's too. The sparse architecture's are made without LibTorch.
Model untrained_model(const Signature& signature, const Shape& shape, std::uint64_t seed);

}  // namespace outback

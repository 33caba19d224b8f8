#pragma once

#include "outback/nn/model.hpp"

namespace outback {

// Seeded weights on the scale of a new run's, which play by the head start alone. The sparse
// architecture's are made without LibTorch.
Model untrained_model(const Signature& signature, const Shape& shape, std::uint64_t seed);

}  // namespace outback

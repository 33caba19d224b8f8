#pragma once

#include "outback/nn/learning/learner.hpp"

namespace outback {

// Trains the one-layer architectures on the CPU, with no LibTorch. A test holds it to LibTorch's.
std::unique_ptr<Learner> make_sparse_learner(const Signature& signature, const Shape& shape,
                                             const Tensors& first_weights,
                                             const Learner::Options& options);

}  // namespace outback

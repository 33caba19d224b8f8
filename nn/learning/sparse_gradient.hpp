#pragma once

#include "outback/nn/learning/gradient.hpp"
#include "outback/nn/models/sparse_tensors.hpp"

namespace outback {

// The sparse architecture's losses by hand-written kernels, which a test holds to autograd. No
// result depends on the number of threads.
std::unique_ptr<Gradient> make_sparse_gradient(const Signature& signature, const Shape& shape,
                                               const SparseTensors<const float>& weights,
                                               const SparseTensors<float>& gradient,
                                               const Learner::Options& options);

}  // namespace outback

#pragma once

#include "outback/nn/inference/network.hpp"
#include "outback/nn/models/sparse_tensors.hpp"

namespace outback {

namespace sparse {
class QuantisedEmbedding;
}

// Throws an InputError if the weights do not fit the shape.
std::shared_ptr<const Network> make_sparse_network(const Model& model);

// Plays from the weights where they lie. They must last, unchanged, as long as `owner` does.
std::shared_ptr<const Network> make_sparse_network(const Signature& signature, const Shape& shape,
                                                   const SparseTensors<const float>& weights,
                                                   const sparse::QuantisedEmbedding& embedding,
                                                   std::shared_ptr<const void> owner);

}  // namespace outback

#pragma once

// Between a dense network's arrays and the queries that it answers. Each array has a row for each
// query.

#include <span>
#include <variant>

#include "outback/nn/inference/array.hpp"
#include "outback/nn/inference/network.hpp"

namespace outback {

using AnyArray = std::variant<Array<float>, Array<bool>, Array<std::int32_t>, Array<std::int64_t>>;

// The inputs that a dense network reads. docs/python.md describes each, under Batch.
struct DenseInputs {
  std::vector<std::string> names;
  int history = 0;

  // What its queries must hold.
  Query::Inputs encoding() const;
  // One for each name. Throws an InputError for one that is unknown.
  std::vector<AnyArray> arrays(const Signature& signature,
                               std::span<Question* const> questions) const;
};

// `logits` are by action, or if they have been gathered, those of each query's moves in turn.
// `values` are by seat, the viewer's first. Throws an InputError if a legal move's logit is not
// finite, or a value is not from -1 to 1.
void take_dense_answers(std::span<Question* const> questions, std::span<const float> logits,
                        std::span<const float> values, bool are_gathered = false);

}  // namespace outback

#pragma once

// Queries and samples as NumPy arrays, by name. These take the GIL as held, and let go of it while
// they work.

#include <deque>

#include "outback/nn/inference/dense_batch.hpp"
#include "outback/nn/learning/learner.hpp"
#include "outback/tools/python/bindings.hpp"

namespace outback::python {

// From an `outback._batches.Inputs`.
DenseInputs inputs_from(const nb::handle& given);

struct EncodedPositions {
  // Each as its mover sees it, with every kind of input.
  EncodedPositions(const Rules& rules, const std::vector<const AnyEpisode*>& episodes, int history);
  EncodedPositions(Batch samples, const DenseInputs& inputs);

  std::deque<Question> stored;
  std::vector<Question*> questions;
};

nb::dict arrays_of(const Rules& rules, std::span<Question* const> questions,
                   const DenseInputs& inputs);
// The same with the targets. Here the inputs may also name `global_state`.
nb::dict arrays_of(const Rules& rules, Batch samples, DenseInputs inputs);

}  // namespace outback::python

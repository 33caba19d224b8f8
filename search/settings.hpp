#pragma once

#include <cstddef>

namespace outback {

struct SearchSettings {
  // How many root moves sequential halving starts with, budget allowing.
  int candidates = 16;
  // What the budget must allow for each of them, beyond two.
  int sims_per_candidate = 1;
  // The scale of the Gumbel noise at the root: 1 to explore, 0 to play the best move.
  float noise = 0;
  // A root move scores noise + prior_weight * logit + value_weight * (1 + visits / 50) * value.
  float prior_weight = 1;
  float value_weight = 20;
  // PUCT's constant, below the root.
  float exploration = 1;
  // In a hidden game, how many simulations the value straight after a root move counts for.
  int first_value_weight = 1;
  // There, a root move is dropped when its value trails by this over the root of its simulations.
  float race_margin = 3;
  // When the tree is this large it stops growing, and simulations go on through what is there.
  std::size_t memory_bytes = std::size_t{256} << 20;
  int threads = 1;
};

}  // namespace outback

#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "outback/engine/base/setting.hpp"

namespace outback {

// All that shapes a tree search but its budget. search_keys() gives each one's limits.
struct SearchSettings {
  // Choosing at the root (Danihelka et al., 2022).
  std::string root = "auto";  // the root policy's name
  float noise = 0;            // the scale of the Gumbel noise
  float prior_weight = 1;     // of a move's logit in its score
  float value_weight = 20;    // c_visit times c_scale: logits for one unit of value
  float value_visits = 50;    // c_visit

  // Sequential halving (Karnin et al., 2013).
  int candidates = 16;         // m, the moves that it starts with
  float widening = 0.25F;      // m is at least this times the root of the budget
  int sims_per_candidate = 1;  // and at most the budget over this
  int single_pass = 512;       // a larger budget is spent in passes that double

  // The race, which is the root policy with hidden hands.
  int race_moves = 1024;  // kept after the first round
  float race_margin = 3;  // a move is dropped when it trails by this over the root of its visits

  // PUCT below the root (Silver et al., 2017).
  float exploration = 1;       // c_puct
  float temperature = 1;       // of the policy's softmax
  float untried_bonus = 0;     // first-play urgency, above the node's mean
  int first_value_weight = 1;  // the simulations that a move's first value counts for
  float backup_sharpness = 0;  // how much less a move that trails counts in the values above it
  int second_look = 0;         // visits at which a node gets the root's kind of priors; 0 is never

  // With hidden hands, the moves that each seat values in a simulation. 0 is `auto`.
  int rollout_moves = 1;

  // Resources.
  int threads = 1;
  int batch = 1;  // the most leaves that each thread gathers, for an evaluator that takes batches
  // When the tree is this large it stops growing, and simulations go on through what is there.
  std::size_t memory_bytes = std::size_t{256} << 20;
  // Ask for a leaf's values alone, and for its priors only if a simulation comes back to it. Most
  // never do. The search is the same, if the evaluator's values do not depend on the moves.
  bool lazy_priors = false;
};

// One setting, as a bot's key and as an entry of training's [search] table.
// Every one of its settings that affects strength.
std::vector<Setting> search_keys(SearchSettings& s);

// Throws an InputError for settings that only a network can search with.
void check_for_rollouts(const SearchSettings& settings);

// How `mcts` searches by default, and how `net` does.
SearchSettings rollout_search();
SearchSettings network_search(bool hidden_game);

}  // namespace outback

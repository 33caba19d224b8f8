#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace outback {

// All that shapes a tree search but its budget. search_keys() says what each means.
struct SearchSettings {
  int candidates = 16;
  int sims_per_candidate = 1;
  float noise = 0;
  float prior_weight = 1;
  float value_weight = 20;
  float exploration = 1;
  int first_value_weight = 1;
  float race_margin = 3;
  // When the tree is this large it stops growing, and simulations go on through what is there.
  std::size_t memory_bytes = std::size_t{256} << 20;
  int threads = 1;
  std::string root = "auto";
  float widening = 0.25F;
  int single_pass = 512;
  float value_visits = 50;
  int race_steps = 16;
  float temperature = 1;
  float untried_bonus = 0;
  float rollout_horizon = 512;
  // The most leaves that each thread gathers, for an evaluator that takes batches.
  int batch = 1;
  int second_look = 0;
  int race_moves = 1024;
  // Ask for a leaf's values alone, and for its priors only if a simulation comes back to it. Most
  // never do. The search is the same, if the evaluator's values do not depend on the moves.
  bool lazy_priors = false;
  int rollout_moves = 1;
};

// One setting, as a bot's key and as an entry of training's [search] table.
struct SearchKey {
  std::string_view name;
  std::variant<int SearchSettings::*, float SearchSettings::*, std::string SearchSettings::*>
      member;
  double low;
  double high;
  std::string_view help;

  std::string text(const SearchSettings& settings) const;
  // Throws an InputError that calls the setting `what`.
  void set(SearchSettings& settings, std::string_view what, std::string_view text) const;
};

// Every setting that affects strength.
std::span<const SearchKey> search_keys();

// How `mcts` searches by default, and how `net` does.
SearchSettings rollout_search();
SearchSettings network_search(bool hidden_game);

}  // namespace outback

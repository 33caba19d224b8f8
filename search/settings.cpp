#include "outback/search/settings.hpp"

#include "outback/engine/base/error.hpp"

namespace outback {

std::vector<Setting> search_keys(SearchSettings& s) {
  // clang-format off
  return {
    {"root", &s.root, 0, 0, "the root policy; auto is race with hidden hands, else halving"},
    {"candidates", &s.candidates, 2, 1024, "root moves that sequential halving starts with"},
    {"widening", &s.widening, 0, 1000, "or this times the square root of the budget, if that is more"},
    {"sims_per_candidate", &s.sims_per_candidate, 1, 1e6, "but no more than the budget over this"},
    {"single_pass", &s.single_pass, 0, 1e9, "a larger budget is spent in passes that double"},
    {"noise", &s.noise, 0, 100, "the scale of the Gumbel noise that explores"},
    {"prior_weight", &s.prior_weight, 0, 100, "of a move's logit, in its score at the root"},
    {"value_weight", &s.value_weight, 0.01, 1e4, "logits that one unit of value is worth"},
    {"value_visits", &s.value_visits, 0.01, 1e9, "the visits at which that worth has doubled"},
    {"exploration", &s.exploration, 0.001, 1000, "PUCT's constant, below the root"},
    {"temperature", &s.temperature, 0.01, 100, "logits below the root are divided by this"},
    {"untried_bonus", &s.untried_bonus, -2, 2, "there, an untried move is worth its node's mean plus this"},
    {"first_value_weight", &s.first_value_weight, 1, 1e6, "simulations that the first value after a move counts for"},
    {"backup_sharpness", &s.backup_sharpness, 0, 1000, "the larger it is, the less a move that trails counts in the values above it"},
    {"second_look", &s.second_look, 0, 1e6, "a node with this many visits gets priors as thorough as the root's; 0 is never"},
    {"race_moves", &s.race_moves, 2, 1024, "a race keeps no more moves than this after its first round"},
    {"race_margin", &s.race_margin, 0, 1000, "and drops a move that trails by this over sqrt(simulations)"},
    {"rollout_moves", &s.rollout_moves, 0, 1024, "with hidden hands, each seat in a simulation values this many of its policy's best moves; auto is 1 with sims, and 6 by the clock alone", true},
  };
  // clang-format on
}

void check_for_rollouts(const SearchSettings& settings) {
  if (settings.rollout_moves != 1)
    refuse("rollout_moves needs a network: a rollout's value would show a seat the others' hands");
}

// With no prior to go by, every move is a candidate.
SearchSettings rollout_search() { return {.candidates = 1024, .exploration = 3}; }

// In a hidden game every move is valued, and the policy is only a model of the other seats.
SearchSettings network_search(bool hidden_game) {
  if (hidden_game)
    return {.prior_weight = 0, .value_weight = 200, .race_margin = 0.2F, .first_value_weight = 24};
  // One visit says less about a move than its prior does, so a small budget goes to few moves.
  return {.sims_per_candidate = 4};
}

}  // namespace outback

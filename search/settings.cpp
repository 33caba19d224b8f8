#include "outback/search/settings.hpp"

#include <cmath>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

std::span<const SearchKey> search_keys() {
  using S = SearchSettings;
  // clang-format off
  static const std::vector<SearchKey> keys{
    {"root", &S::root, 0, 0, "the root policy; auto is race with hidden hands, else halving"},
    {"candidates", &S::candidates, 2, 1024, "root moves that sequential halving starts with"},
    {"widening", &S::widening, 0, 1000, "or this times the square root of the budget, if that is more"},
    {"sims_per_candidate", &S::sims_per_candidate, 1, 1e6, "but no more than the budget over this"},
    {"single_pass", &S::single_pass, 0, 1e9, "a larger budget is spent in passes that double"},
    {"noise", &S::noise, 0, 100, "the scale of the Gumbel noise that explores"},
    {"prior_weight", &S::prior_weight, 0, 100, "of a move's logit, in its score at the root"},
    {"value_weight", &S::value_weight, 0.01, 1e4, "logits that one unit of value is worth"},
    {"value_visits", &S::value_visits, 0.01, 1e9, "the visits at which that worth has doubled"},
    {"exploration", &S::exploration, 0.001, 1000, "PUCT's constant, below the root"},
    {"temperature", &S::temperature, 0.01, 100, "logits below the root are divided by this"},
    {"untried_bonus", &S::untried_bonus, -2, 2, "there, an untried move is worth its node's mean plus this"},
    {"first_value_weight", &S::first_value_weight, 1, 1e6, "simulations that the first value after a move counts for"},
    {"second_look", &S::second_look, 0, 1e6, "a node with this many visits gets priors as thorough as the root's; 0 is never"},
    {"race_moves", &S::race_moves, 2, 1024, "a race keeps no more moves than this after its first round"},
    {"race_margin", &S::race_margin, 0, 1000, "and drops a move that trails by this over sqrt(simulations)"},
    {"race_steps", &S::race_steps, 1, 1e6, "and looks again when the simulations have grown by one part in this"},
    {"rollout_horizon", &S::rollout_horizon, 1, 1e9, "where boards can repeat, a rollout of this many plies counts half"},
    {"rollout_moves", &S::rollout_moves, 0, 1024, "with hidden hands, each seat in a simulation values this many of its policy's best moves; 0 is 1 with sims, and 6 by the clock alone"},
  };
  // clang-format on
  return keys;
}

std::string SearchKey::text(const SearchSettings& settings) const {
  return std::visit([&](auto field) { return formatted("{}", settings.*field); }, member);
}

void SearchKey::set(SearchSettings& settings, std::string_view what, std::string_view text) const {
  if (const auto* whole = std::get_if<int SearchSettings::*>(&member)) {
    settings.** whole =
        static_cast<int>(parse_integer(what, text, std::llround(low), std::llround(high)));
  } else if (const auto* real = std::get_if<float SearchSettings::*>(&member)) {
    settings.** real = static_cast<float>(parse_real(what, text, low, high));
  } else {
    settings.*std::get<std::string SearchSettings::*>(member) = text;
  }
}

// With no prior to go by, every move is a candidate.
SearchSettings rollout_search() { return {.candidates = 1024, .exploration = 3}; }

// In a hidden game every move is valued, and the policy is only a model of the other seats.
SearchSettings network_search(bool hidden_game) {
  if (hidden_game)
    return {.prior_weight = 0, .value_weight = 200, .first_value_weight = 24, .race_margin = 0.2F};
  // One visit says less about a move than its prior does, so a small budget goes to few moves.
  return {.sims_per_candidate = 4};
}

}  // namespace outback

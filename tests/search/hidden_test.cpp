#include <gtest/gtest.h>

#include "outback/search/tree/tree_bot.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

constexpr std::string_view mid_deal =
    "H,H,12,30/H,H,5,19/H,H,40,45/H,H,H,60 A79/249/5QK/368 2TKK 3 0";

// Says that the position after a root move is worth 1 to the searcher, and any later one 0.
struct Recorder {
  std::vector<Leaf<Jackaroo>>* leaves;

  Evaluation evaluate(const Leaf<Jackaroo>& leaf, Rng& /*rng*/) const {
    leaves->push_back(leaf);
    return {.values = {Jackaroo::awaits_deal(leaf.state) ? 0.0F : 1.0F}};
  }
};

TEST(HiddenSearch, SeatsChooseForThemselvesUntilTheDealEnds) {
  const auto game = game_with<Jackaroo>();
  std::vector<Leaf<Jackaroo>> leaves;
  TreeBot bot(game, {}, Recorder{&leaves});
  decide(bot, game, game.parse_position(mid_deal), {.sims = 200});

  std::array<int, 4> choices{};
  int first_values = 0;
  int last_values = 0;
  for (const auto& leaf : leaves) {
    if (!leaf.wants_values) {
      EXPECT_EQ(leaf.viewer, leaf.state.turn);
      ++choices[leaf.viewer];
    } else if (Jackaroo::awaits_deal(leaf.state)) {
      EXPECT_EQ(leaf.viewer, leaf.state.dealer);
      ++last_values;
    } else {
      EXPECT_EQ(leaf.viewer, 0);
      ++first_values;
    }
  }
  EXPECT_EQ(first_values, bot.candidates().size());
  EXPECT_EQ(first_values + last_values, 200);
  EXPECT_GT(std::ranges::min(choices), 50);
}

// Its policy moves a piece as far as it can, and its values want the least distance. A simulation
// is worth the cell on which Red's piece ends the deal, in hundredths, as a loss.
struct Dawdler {
  std::vector<float> logits{};

  Evaluation evaluate(const Leaf<Jackaroo>& leaf, Rng& /*rng*/) {
    logits.clear();
    for (const auto move : leaf.moves) logits.push_back(move.legs[0].to);
    const float value = -0.01F * static_cast<float>(jackaroo::lowest(leaf.state.board[0]));
    return {{value, -value, value, -value}, logits};
  }
};

TEST(HiddenSearch, SeatsCanChooseByValueInPlaceOfThePolicy) {
  const auto game = game_with<Jackaroo>();
  // After the 2, only Red's Ace is left, and it may go one step or eleven, or enter a piece.
  const auto state = game.parse_position("H,10,S3,S4/H,H,H,H/H,H,H,H/H,H,H,H A2/-/-/- - 3 0");
  const auto cell_after_the_two = [&](int rollout_moves, Budget budget) {
    TreeBot bot(game, {.race_margin = 1000, .exploration = 1000, .rollout_moves = rollout_moves},
                Dawdler());
    decide(bot, game, state, budget);
    const auto two = game.parse_move(state, "2 10-12");
    const auto candidates = bot.candidates();
    const auto found = std::ranges::find(candidates, two, &Candidate<Jackaroo::Move>::move);
    const auto visits = static_cast<float>(found->visits);
    return (-100 * found->value.value_or(0) * visits - 12) / (visits - 1);  // less the first value
  };
  EXPECT_NEAR(cell_after_the_two(1, {.sims = 40}), 23, 0.01);
  EXPECT_NEAR(cell_after_the_two(2, {.sims = 40}), 13, 0.01);
  EXPECT_NEAR(cell_after_the_two(3, {.sims = 40}), 0, 0.01);
  EXPECT_NEAR(cell_after_the_two(0, {.sims = 40, .ms = 60'000}), 23, 0.01);
  EXPECT_NEAR(cell_after_the_two(0, {.ms = 200}), 0, 0.01);
}

TEST(HiddenSearch, TheFirstValueCountsForManySimulations) {
  const auto game = game_with<Jackaroo>();
  std::vector<Leaf<Jackaroo>> leaves;
  TreeBot bot(game, {.first_value_weight = 16}, Recorder{&leaves});
  decide(bot, game, game.parse_position(mid_deal), {.sims = 200});
  for (const auto& candidate : bot.candidates()) {
    EXPECT_FLOAT_EQ(candidate.value.value_or(0), 16.0F / static_cast<float>(15 + candidate.visits));
  }
}

}  // namespace
}  // namespace outback::test

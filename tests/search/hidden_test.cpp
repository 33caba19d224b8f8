#include <gtest/gtest.h>

#include "outback/search/tree_bot.hpp"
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

TEST(HiddenSearch, TheFirstValueCountsForManySimulations) {
  const auto game = game_with<Jackaroo>();
  std::vector<Leaf<Jackaroo>> leaves;
  TreeBot bot(game, {.first_value_weight = 16}, Recorder{&leaves});
  decide(bot, game, game.parse_position(mid_deal), {.sims = 200});
  for (const auto& candidate : bot.candidates()) {
    EXPECT_FLOAT_EQ(candidate.value.value_or(0), 16.0F / static_cast<float>(15 + candidate.visits));
  }
}

TEST(HiddenSearch, MovesKeepInStepUntilOneFallsBehind) {
  constexpr std::array values{0.3F, 0.29F, 0.28F, 0.2F, -0.5F};
  detail::Root root;
  Rng rng(1);
  root.start({.race_margin = 0.45F},
             {.seat = 0, .team = 0, .moves = 5, .sims = 900, .paired = true}, {}, {}, rng);
  while (const auto run = root.claim(-1)) {
    const float total = values[run->move] * static_cast<float>(run->count);
    root.report(run->move, {.visits = run->count, .weight = run->count, .total = {total}});
  }
  EXPECT_EQ(root.visits(4), 1);
  EXPECT_EQ(root.visits(3), 21);  // the first count at which 0.1 is more than the margin
  EXPECT_NEAR(root.visits(2), root.visits(0), 20);
  EXPECT_EQ(root.best(), 0);
}

TEST(HiddenSearch, AMoveIsNotDroppedBeforeItsThreadReports) {
  detail::Root root;
  Rng rng(1);
  root.start({.race_margin = 0.1F}, {.seat = 0, .team = 0, .moves = 3, .sims = 9, .paired = true},
             {}, {}, rng);
  const int slow = root.claim(-1).value_or(detail::Root::Run()).move;
  while (const auto run = root.claim(-1)) {
    root.report(run->move, {.visits = 1, .weight = 1, .total = {0.9F}});
  }
  EXPECT_EQ(root.visits(slow), 2);
}

}  // namespace
}  // namespace outback::test

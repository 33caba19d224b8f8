// Also built on its own, under the thread sanitizer.

#include <gtest/gtest.h>

#include "outback/search/tree/tree_bot.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

// More threads than finalists, so that they meet below the root.
template <Game G>
auto crowd(const G& game, std::size_t memory_bytes = 1 << 28) {
  return TreeBot(game,
                 {.candidates = 7, .exploration = 3, .threads = 4, .memory_bytes = memory_bytes},
                 RolloutEvaluator(game));
}

TEST(SharedTree, CountsEverySimulationOnceAndFindsTheCentre) {
  const auto game = game_with<Connect4>();
  for (const std::size_t memory : {1 << 28, 1 << 18}) {
    auto bot = crowd(game, memory);
    const auto decision = decide(bot, game, {}, {.sims = 60'000});
    EXPECT_EQ(decision.sims, 60'000);
    EXPECT_NEAR(decision.move, 3, 1);
    EXPECT_LE(bot.tree().bytes_used(), memory);
  }
}

TEST(SharedTree, ProvesAWin) {
  const auto game = game_with<Connect4>();
  auto bot = crowd(game);
  const auto decision = decide(bot, game, Connect4::parse_position("3344"), {.sims = 1'000'000});
  EXPECT_LT(decision.sims, 1'000'000);
  EXPECT_EQ(decision.values, (Values{1, -1, 0, 0}));
}

TEST(SharedTree, SearchesHiddenHands) {
  const auto game = game_with<Jackaroo>("max-turns=10");
  auto bot = crowd(game);
  const auto state = game.parse_position("H,H,5,30/H,H,H,22/H,H,H,44/H,H,H,60 23/4/5/6 - 3 0");
  EXPECT_EQ(decide(bot, game, state, {.sims = 8000}).sims, 8000);
}

}  // namespace
}  // namespace outback::test

#include <set>

#include <gtest/gtest.h>

#include "outback/search/tree/tree_bot.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

// Rollouts, by the batch. It notes each batch's size.
template <Game G>
struct BatchedRollouts : RolloutEvaluator<G> {
  BatchedRollouts(const G& game, std::vector<std::size_t>& noted)
      : RolloutEvaluator<G>(game), batches(&noted) {}

  static bool likes_batches() { return false; }
  bool ask(std::span<const Leaf<G>* const> given) {
    batches->push_back(given.size());
    leaves.assign(given.begin(), given.end());
    return true;
  }
  void answer_now() {}
  Evaluation answer(std::size_t leaf) { return this->evaluate(*leaves[leaf], rng); }

  std::vector<const Leaf<G>*> leaves;
  std::vector<std::size_t>* batches;
  Rng rng{1};
};

template <Game G>
struct BatchedSearch {
  BatchedSearch(const G& game, const SearchSettings& settings)
      : bot(game, settings, BatchedRollouts<G>(game, batches)) {}

  double mean_batch() const {
    std::size_t leaves = 0;
    for (const std::size_t size : batches) leaves += size;
    return static_cast<double>(leaves) / static_cast<double>(batches.size());
  }

  std::vector<std::size_t> batches;
  TreeBot<G, BatchedRollouts<G>> bot;
};

TEST(LeafBatches, AreNearlyFullAndCountEverySimulationOnce) {
  const auto game = game_with<Connect4>();
  for (const std::size_t memory : {1 << 28, 1 << 18}) {
    BatchedSearch search(game, {.exploration = 3, .batch = 16, .memory_bytes = memory});
    const auto decision = decide(search.bot, game, {}, {.sims = 60'000});
    EXPECT_EQ(decision.sims, 60'000);
    EXPECT_NEAR(decision.move, 3, 1);
    if (memory > 1 << 20) {
      EXPECT_GT(search.mean_batch(), 14);
    }
  }
}

TEST(LeafBatches, HoldNoNodeTwice) {
  const auto game = game_with<Connect4>();
  BatchedSearch search(game, {.batch = 64});
  decide(search.bot, game, {}, {.sims = 400});
  // The first phase wants 19 visits to each of the seven moves, and none is a node yet.
  EXPECT_EQ(search.batches[0], 7);
}

TEST(LeafBatches, TakeOneLeafFromEachMoveInASmallSearch) {
  const auto game = game_with<Connect4>();
  BatchedSearch search(game, {.batch = 16});
  decide(search.bot, game, {}, {.sims = 28});
  EXPECT_EQ(search.batches, (std::vector<std::size_t>{7, 4, 4, 2, 2, 2, 2, 2, 2, 1}));
}

TEST(LeafBatches, KeepTheHalvingSchedule) {
  const auto game = game_with<Connect4>();
  const auto visits = [&](int batch) {
    BatchedSearch search(game, {.batch = batch});
    decide(search.bot, game, {}, {.sims = 100});
    std::multiset<std::int64_t> counts;
    for (const auto& candidate : search.bot.candidates()) counts.insert(candidate.visits);
    return counts;
  };
  EXPECT_EQ(visits(16), visits(1));
}

TEST(LeafBatches, ProveAWin) {
  const auto game = game_with<Connect4>();
  BatchedSearch search(game, {.batch = 16});
  const auto decision =
      decide(search.bot, game, Connect4::parse_position("3344"), {.sims = 1'000'000});
  EXPECT_LT(decision.sims, 1'000'000);
  EXPECT_EQ(decision.values, (Values{1, -1, 0, 0}));
}

TEST(LeafBatches, SearchHiddenHands) {
  const auto game = game_with<Jackaroo>("max-turns=10");
  EXPECT_THROW(BatchedSearch(game, {.rollout_moves = 6}), InputError);
  BatchedSearch search(game, {.batch = 16});
  const auto state = game.parse_position("H,H,5,30/H,H,H,22/H,H,H,44/H,H,H,60 23/4/5/6 - 3 0");
  EXPECT_EQ(decide(search.bot, game, state, {.sims = 2000}).sims, 2000);
  EXPECT_GT(search.mean_batch(), 14);
}

}  // namespace
}  // namespace outback::test

#include "outback/search/root/root.hpp"

#include <numeric>

#include <gmock/gmock.h>

#include "outback/search/root/halving.hpp"

namespace outback::test {
namespace {

std::vector<HalvingPhase> phases(int candidates, std::int64_t sims) {
  const HalvingSchedule schedule = halving_schedule(candidates, sims);
  return {schedule.begin(), schedule.end()};
}

// Algorithm 2 of Danihelka et al.: each of log2(m) phases gives its moves n / (log2(m) moves) more.
TEST(Halving, IsThePapersScheduleWhereTheBudgetDivides) {
  for (int rounds = 1; rounds <= 10; ++rounds) {
    for (const int multiple : {1, 3, 25}) {
      const int sims = multiple * rounds << rounds;
      std::vector<HalvingPhase> paper;
      std::int64_t visits = 0;
      for (int moves = 1 << rounds; moves > 1; moves /= 2)
        paper.push_back({moves, visits += sims / (rounds * moves)});
      EXPECT_EQ(phases(1 << rounds, sims), paper) << sims;
    }
  }
}

TEST(Halving, SharesARemainderAmongTheLaterPhases) {
  // The paper's example has 3, 9 and 21 visits, and leaves the rest to the last two.
  EXPECT_EQ(phases(16, 200), (std::vector<HalvingPhase>{{16, 3}, {8, 9}, {4, 22}, {2, 48}}));
  EXPECT_EQ(phases(7, 7), (std::vector<HalvingPhase>{{7, 1}}));
}

TEST(RootMoves, RanksManyThatAreAllButTied) {
  const SearchSettings settings;
  Rng rng(1);
  for (int trial = 0; trial < 2000; ++trial) {
    RootMoves root;
    std::vector<int> order(60);
    std::iota(order.begin(), order.end(), 0);
    root.start(settings, {0, 0, 60, {}, std::nullopt}, rng);
    const float value = rng.uniform();
    for (const int move : order) root.add(move, {.visits = 3, .weight = 3, .total = {value}});
    root.rank(order, 60);
    ASSERT_TRUE(
        std::ranges::is_sorted(order, std::greater(), [&](int move) { return root.score(move); }));
  }
}

// A root whose moves have fixed values.
class FixedRoot {
 public:
  FixedRoot(SearchSettings settings, std::vector<float> values, std::optional<std::int64_t> sims,
            std::span<const float> logits = {})
      : root(make_root_policy(settings.root, false)),
        settings_(std::move(settings)),
        values_(std::move(values)) {
    Rng rng(1);
    root.start(settings_, {0, 0, static_cast<int>(values_.size()), logits}, sims, rng);
  }

  // Returns each move's visits.
  std::vector<std::int64_t> search(std::int64_t stop_at = 1'000'000'000) {
    while (root.moves().sims() < stop_at) {
      const auto work = root.claim();
      if (!work) break;
      const float total = values_[work->move] * static_cast<float>(work->count);
      root.report(work->move, {.visits = work->count, .weight = work->count, .total = {total}});
    }
    std::vector<std::int64_t> visits(values_.size());
    for (int move = 0; move < root.moves().size(); ++move) visits[move] = root.moves().visits(move);
    return visits;
  }

  Root root;

 private:
  SearchSettings settings_;
  std::vector<float> values_;
};

TEST(Halving, GivesEachPhaseToTheBetterHalf) {
  FixedRoot fixed({}, {0.1F, 0.4F, 0.2F, 0.3F}, 48);
  EXPECT_THAT(fixed.search(), testing::ElementsAre(6, 18, 6, 18));
  EXPECT_EQ(fixed.root.best(), 1);
}

TEST(RootPolicies, AHugeBudgetThatIsCutShortIsSpentLikeNoBudget) {
  const std::vector values{0.1F, -0.3F, 0.2F, 0.5F, 0.0F, 0.45F, -0.9F};
  for (const char* policy : {"halving", "race"}) {
    for (const int stop_at : {7, 20, 333, 50'000}) {
      FixedRoot huge({.root = policy}, values, 10'000'000);
      EXPECT_EQ(huge.search(stop_at), FixedRoot({.root = policy}, values, {}).search(stop_at));
      EXPECT_EQ(huge.root.best(), 3) << policy << " at " << stop_at;
    }
  }
}

TEST(RootPolicies, ASmallBudgetThatIsCutShortHasLookedAtEveryCandidate) {
  FixedRoot fixed({}, {0.1F, -0.3F, 0.2F, 0.5F, 0.0F, 0.45F, -0.9F}, 500);
  EXPECT_THAT(fixed.search(7), testing::Each(1));
  EXPECT_EQ(fixed.root.best(), 3);
}

TEST(Halving, TheFieldGrowsWithTheBudget) {
  std::vector<float> logits(60);
  for (int move = 0; move < 60; ++move) logits[move] = -0.01F * static_cast<float>(move);
  std::vector<float> values(60);
  values[59] = 0.5F;
  for (const auto& [sims, tried] : {std::pair(400, 16), {10'000, 25}, {200'000, 60}}) {
    FixedRoot fixed({}, values, sims, logits);
    EXPECT_EQ(60 - std::ranges::count(fixed.search(), 0), tried);
    EXPECT_EQ(fixed.root.moves().sims(), sims);
    EXPECT_EQ(fixed.root.best() == 59, tried == 60);
  }
}

TEST(Race, MovesKeepInStepUntilOneFallsBehind) {
  FixedRoot fixed({.root = "race", .race_margin = 0.45F}, {0.3F, 0.29F, 0.28F, 0.2F, -0.5F}, 900);
  const auto visits = fixed.search();
  EXPECT_EQ(visits[4], 1);
  EXPECT_EQ(visits[3], 21);  // the first count at which 0.1 is more than the margin
  EXPECT_NEAR(visits[2], visits[0], 20);
  EXPECT_EQ(fixed.root.best(), 0);
}

TEST(Race, AMoveIsNotDroppedBeforeItsThreadReports) {
  FixedRoot fixed({.root = "race", .race_margin = 0.1F}, {0.9F, 0.9F, 0.9F}, 9);
  const int slow = fixed.root.claim().value_or(Root::Assignment()).move;
  EXPECT_EQ(fixed.search()[slow], 2);
}

}  // namespace
}  // namespace outback::test

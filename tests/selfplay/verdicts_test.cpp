// Who leads a tournament, and whether a run is still improving.

#include <gmock/gmock.h>

#include "outback/engine/base/random.hpp"
#include "outback/selfplay/arena/standings.hpp"
#include "outback/selfplay/training/ladder_verdict.hpp"
#include "outback/tools/game_entries.hpp"

namespace outback::test {
namespace {

class Leads : public testing::Test {
 protected:
  Results among(int entrants) const {
    std::vector<Entrant> field;
    field.reserve(entrants);
    for (int i = 0; i < entrants; ++i) field.push_back({std::to_string(i), {BotConfig()}});
    return {*game, field, true, Scope::any_opening};
  }

  template <class Wins>
  void play(Results& results, int a, int b, int games, Wins a_wins) const {
    for (int number = 0; number < games; ++number) {
      GameRecord record;
      record.game = game->facts().spec;
      record.sides = {std::to_string(a), std::to_string(b)};
      record.number = number;
      record.set_result(a_wins(number) == (number % 2 == 0) ? 0 : 1, 2, 2);
      record.digest_without_moves = {hash_of(number / 2), hash_of(a, b, number)};
      results.add(record);
    }
  }

  // The first two each sweep the others, who are level.
  std::optional<Standings::Lead> lead_after(int games, int losses, int anchor) const {
    Results results = among(4);
    play(results, 0, 1, games, [&](int number) { return number % 2 == 0 || number / 2 >= losses; });
    play(results, 2, 3, games, [](int number) { return number % 4 < 2; });
    for (const auto& [a, b] : {std::pair(0, 2), {0, 3}, {1, 2}, {1, 3}})
      play(results, a, b, games, [](int /*number*/) { return true; });
    return Standings(results, anchor).lead();
  }

  std::shared_ptr<const AnyGame> game = make_game(built_in_games(), "connect4");
};

TEST_F(Leads, AreJudgedByTheirOwnIntervalFromAnyAnchor) {
  for (int anchor = 0; anchor < 4; ++anchor) {
    const auto lead = lead_after(40, 4, anchor).value();
    EXPECT_EQ(lead.first, 0);
    EXPECT_EQ(lead.second, 1);
    EXPECT_EQ(lead.is_clear, true);
    EXPECT_EQ(lead_after(40, 18, anchor).value().is_clear, false);
  }
}

TEST_F(Leads, ASweepIsClearUnlessItIsShort) {
  EXPECT_EQ(lead_after(20, 0, 3).value().is_clear, true);
  EXPECT_NE(lead_after(4, 0, 3).value().is_clear, true);
}

TEST_F(Leads, EqualsAreSeldomCalledDifferent) {
  constexpr int trials = 400;
  Rng rng(1);
  for (const int entrants : {2, 3}) {
    int clear = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Results results = among(entrants);
      for (int b = 1; b < entrants; ++b) {
        for (int a = 0; a < b; ++a)
          play(results, a, b, 40, [&](int /*number*/) { return rng.uniform() < 0.5; });
      }
      clear += Standings(results, 0).lead().value().is_clear == true ? 1 : 0;
    }
    EXPECT_LE(clear, trials / 16) << entrants;
  }
}

TEST(Gains, AreSeldomFoundInARunThatHasStoppedLearning) {
  constexpr int trials = 1000;
  constexpr int games = 200;
  Rng rng(1);
  int clear = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<PastRung> rungs;
    for (int round = 1; round <= 20; ++round) {
      double wins = 0;
      for (int i = 0; i < games; ++i) wins += rng.uniform() < (round < 5 ? 0.1 : 0.5) ? 1 : 0;
      rungs.push_back({1000.0 * round, wins / games, z_95 * std::sqrt(0.25 / games)});
    }
    clear += gain_against_fixed(rungs, 20'000).value().is_clear() ? 1 : 0;
  }
  EXPECT_NEAR(clear, 0.05 * trials, 0.025 * trials);
}

TEST(Gains, AShortRoundCountsForItsGamesAlone) {
  const PastRung full{1000, 0.7, 0.06, 500, 200};
  const std::vector<PastRung> rungs{full, full, {1000, 0.75, 0.75, 500, 4}};
  const ScoreLead gain = gain_over_checkpoints(rungs, 1000, 0.5).value();
  EXPECT_NEAR(gain.lead, 0.2005, 1e-4);
  EXPECT_NEAR(gain.error.value(), 0.0427, 1e-4);
}

TEST(Gains, NeedARoundFromHalfWay) {
  const std::vector<PastRung> rungs{{100, 0.1, 0.05, 0}, {1000, 0.9, 0.05, 100}};
  EXPECT_FALSE(gain_against_fixed(rungs, 1000));
  EXPECT_FALSE(gain_over_checkpoints(rungs, 1000, 0.5));

  const std::vector<PastRung> of_three_teams{{1000, 0.45, 0.05, 500}};
  const ScoreLead gain = gain_over_checkpoints(of_three_teams, 1000, 1.0 / 3).value();
  EXPECT_GT(gain.lead, 0);
  EXPECT_TRUE(gain.is_clear());
}

}  // namespace
}  // namespace outback::test

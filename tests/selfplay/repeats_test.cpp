// Simulated games that repeat, or that reuse openings, through the code that real ones go through.

#include <cmath>

#include <gtest/gtest.h>

#include "outback/engine/base/random.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/evidence.hpp"
#include "outback/selfplay/arena/results.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

enum class Lines : std::uint8_t { in_turn, drawn, half_equal, own_start };

struct Scenario {
  Lines lines;
  int openings;
  int variants;  // games that a seating can play from an opening; 0 for no end of them
  int groups;
  bool has_intervals;
};

constexpr std::array scenarios{
    Scenario{Lines::in_turn, 1, 1, 60, false},      Scenario{Lines::in_turn, 1, 0, 60, false},
    Scenario{Lines::in_turn, 3, 1, 60, false},      Scenario{Lines::in_turn, 3, 0, 60, false},
    Scenario{Lines::in_turn, 10, 1, 60, true},      Scenario{Lines::in_turn, 10, 0, 100, true},
    Scenario{Lines::in_turn, 15, 1, 15, true},      Scenario{Lines::in_turn, 30, 1, 100, true},
    Scenario{Lines::in_turn, 30, 0, 150, true},     Scenario{Lines::in_turn, 100, 1, 200, true},
    Scenario{Lines::drawn, 40, 1, 100, true},       Scenario{Lines::drawn, 2401, 0, 100, true},
    Scenario{Lines::half_equal, 50, 1, 100, false}, Scenario{Lines::own_start, 1, 1, 60, false},
    Scenario{Lines::own_start, 1, 3, 100, false},   Scenario{Lines::own_start, 1, 30, 100, true},
    Scenario{Lines::own_start, 1, 0, 100, true}};

class Repeats : public testing::Test {
 protected:
  Results results_for(const Scenario& scenario, int entrants) const {
    std::vector<Entrant> field;
    field.reserve(entrants);
    for (int i = 0; i < entrants; ++i) field.push_back({std::to_string(i), {BotConfig()}});
    return {*game, field, true,
            scenario.lines == Lines::own_start ? Scope::own_start : Scope::any_opening};
  }

  // Each opening suits some entrants, by as much as it harms them on average over all openings.
  void play_group(Results& results, const Scenario& scenario, int trial, int group, int a, int b,
                  double elo) const {
    int opening = group % scenario.openings;
    if (scenario.lines == Lines::drawn)
      opening = Rng(hash_of(trial, group)).below(scenario.openings);
    if (scenario.lines == Lines::half_equal) opening = group % 2 == 0 ? 0 : group;
    const auto form = [&](int entrant) { return Rng(hash_of(trial, opening, entrant)).uniform(); };
    const double expected = score_at(elo, 2);
    const double room = scenario.lines == Lines::own_start ? 0 : std::min(expected, 1 - expected);
    for (int number = 2 * group; number < 2 * group + 2; ++number) {
      const std::uint64_t choice = hash_of(trial, number, a, b);
      const std::uint64_t moves =
          hash_of(trial, opening, number % 2, a, b,
                  scenario.variants == 0 ? choice : choice % scenario.variants);
      GameRecord record;
      record.game = game->facts().spec;
      record.sides = {std::to_string(a), std::to_string(b)};
      record.number = number;
      const bool won = Rng(moves).uniform() < expected + room * (form(a) - form(b));
      record.set_result(won == (number % 2 == 0) ? 0 : 1, 2, 2);
      record.digest_without_moves = {hash_of(opening), moves};
      results.add(record);
    }
  }

  std::shared_ptr<const AnyGame> game = make_game(built_in_games(), "connect4");
};

TEST_F(Repeats, IntervalsCoverTheTruthOrAreWithheld) {
  constexpr int trials = 500;
  constexpr std::array<double, 3> truth{0, -60, -190};
  for (const Scenario& scenario : scenarios) {
    struct Count {
      int given = 0;
      int missed = 0;
    };
    std::map<std::string, Count> counts;
    const auto check = [&](const std::string& what, std::optional<double> value,
                           std::optional<double> error, double right) {
      Count& count = counts[what];
      if (!value || !error) return;
      ++count.given;
      count.missed += std::abs(*value - right) > *error ? 1 : 0;
    };
    for (int trial = 0; trial < trials; ++trial) {
      Results results = results_for(scenario, 3);
      for (int group = 0; group < scenario.groups; ++group) {
        for (const auto& [a, b] : {std::pair(0, 1), {0, 2}, {1, 2}}) {
          play_group(results, scenario, trial, group, a, b, truth[a] - truth[b]);
        }
      }
      const auto ratings = results.ratings(0);
      for (const int b : {1, 2}) {
        const Estimate match = estimate(results.find(0, b)->tally().outcomes());
        check("score", match.score, match.score_error, score_at(-truth[b], 2));
        check("elo", match.elo, match.elo_error, -truth[b]);
        check("rating", ratings[b].elo, ratings[b].error, truth[b]);
      }
    }
    const std::string name = formatted("scenario {}", &scenario - scenarios.data());
    EXPECT_EQ(counts["score"].given, scenario.has_intervals ? 2 * trials : 0) << name;
    for (const auto& [what, count] : counts) {
      RecordProperty(formatted("{}_{}", what, &scenario - scenarios.data()),
                     formatted("{} of {} missed", count.missed, count.given));
      EXPECT_LE(count.missed, 0.07 * count.given) << name << ", " << what;
      if (scenario.has_intervals) {
        EXPECT_GT(count.given, trials) << name << ", " << what;
      }
    }
  }
}

TEST_F(Repeats, TheSprtEndsAndSeldomErrs) {
  constexpr int trials = 150;
  const Sprt sprt{0, 100};
  for (const Scenario& scenario : scenarios) {
    int errors = 0;
    int verdicts = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Results results = results_for(scenario, 2);
      const Tally& tally = results.series(0, 1).tally();
      const bool h1 = trial % 2 == 1;
      auto verdict = Sprt::Verdict::undecided;
      for (int group = 0; verdict == Sprt::Verdict::undecided && !is_futile(tally); ++group) {
        ASSERT_LT(group, 10'000);
        play_group(results, scenario, trial, group, 0, 1, h1 ? sprt.elo1 : sprt.elo0);
        verdict = Sprt::verdict(sprt.llr(tally.outcomes()));
      }
      verdicts += verdict != Sprt::Verdict::undecided ? 1 : 0;
      errors += verdict == (h1 ? Sprt::Verdict::h0 : Sprt::Verdict::h1) ? 1 : 0;
    }
    RecordProperty(formatted("sprt_{}", &scenario - scenarios.data()),
                   formatted("{} of {} wrong", errors, verdicts));
    EXPECT_LE(errors, 0.08 * trials) << "scenario " << &scenario - scenarios.data();
    if (scenario.variants == 0 &&
        (scenario.openings > 1000 || scenario.lines == Lines::own_start)) {
      EXPECT_EQ(verdicts, trials);
    }
  }
}

TEST_F(Repeats, ADigestIsTheSameHoweverTheRecordIsWrittenOrRead) {
  const Json stored = json_lines(source_path("tests/fixtures/tournament-1/games.jsonl")).at(0);
  GameRecord record = GameRecord::from_json(stored.dump());
  for (const char* move : {"plain", "with \"escapes\""}) {
    const auto before = record.digest();
    record.moves.back() = move;
    EXPECT_EQ(record.digest().start, before.start);
    EXPECT_NE(record.digest().game, before.game);
    const std::string line = record.to_json();
    EXPECT_EQ(GameRecord::from_json(line, false).digest(), record.digest());
    EXPECT_EQ(GameRecord::from_json(Json::parse(line).dump(), false).digest(), record.digest());
  }
}

}  // namespace
}  // namespace outback::test

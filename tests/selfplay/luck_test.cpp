#include <gmock/gmock.h>

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/results.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

Words luck_match(const std::string& a, const std::string& b, int games) {
  return {"match", "jackaroo", a, b, "--games", std::to_string(games)};
}

const Words correct_luck{"--correct-luck"};

TEST(Luck, ComesOffTheScoreOfWhicheverSideHadIt) {
  const auto game = make_game(built_in_games(), "jackaroo");
  const Entrant a{"a", {BotConfig()}};
  const Entrant b{"b", {BotConfig()}};
  Tally tally(Pairing(*game, a, b), Scope::any_opening, Scoring::luck_corrected);
  GameRecord record;
  record.result = {1, 0, 1, 0};
  record.luck = {0.75, -0.75, 0.75, -0.75};
  tally.add(record);
  record.number = 1;  // now A has the odd seats
  record.luck = {0.25, -0.25, 0.25, -0.25};
  EXPECT_EQ(tally.add(record), ((1 - 0.75) + (0 + 0.25)) / 2);
  EXPECT_EQ(estimate(tally.raw_outcomes()).score, 0.5);
  EXPECT_EQ(tally.points(), 1) << "one group is too few for the correction to narrow anything";

  // Now A wins both games of every fourth pair, and every result is all luck.
  for (record.number = 2; record.number < 200; ++record.number) {
    const bool even_seats_win = record.number % 8 != 1;
    record.result =
        even_seats_win ? std::vector{1.0, 0.0, 1.0, 0.0} : std::vector{0.0, 1.0, 0.0, 1.0};
    record.luck =
        even_seats_win ? std::vector{0.5, -0.5, 0.5, -0.5} : std::vector{-0.5, 0.5, -0.5, 0.5};
    tally.add(record);
  }
  EXPECT_EQ(tally.raw_points(), 124);
  EXPECT_EQ(tally.points(), 0.5 + 99);
}

TEST(Luck, CorrectionNarrowsTheIntervalAndKeepsTheGames) {
  const Words match = luck_match("net:sims=0", "net:sims=0,noise=1", 120);
  const Json raw = run_json(match);
  const Json corrected = run_json(match + correct_luck);
  EXPECT_FALSE(raw.contains("raw_score"));
  EXPECT_EQ(corrected["raw_score"], raw["score"]);
  EXPECT_EQ(corrected["raw_score_error"], raw["score_error"]);
  EXPECT_EQ(corrected["game_length"], raw["game_length"]);
  EXPECT_LT(corrected["score_error"], 0.75 * raw["score_error"].get<double>());
  EXPECT_NEAR(corrected["score"], raw["score"], 1.5 * raw["score_error"].get<double>());
}

TEST(Luck, HasMeanZeroForPlayersWhoAreNothingLikeItsJudge) {
  const Scratch scratch;
  run_json(luck_match("greedy", "random", 200) + correct_luck + Words{"--out", scratch / "games"});
  double sum = 0;
  double squares = 0;
  for (const Json& game : recorded_games(scratch / "games")) {
    const double luck = game["luck"][game["number"].get<int>() % 2];
    sum += luck;
    squares += luck * luck;
  }
  EXPECT_GT(squares, 1);
  EXPECT_LT(std::abs(sum), 3 * std::sqrt(squares));
}

TEST(Luck, IsAddedToRecordedGamesAsIfTheyHadBeenPlayedWithIt) {
  const Scratch scratch;
  const Words match = luck_match("net:sims=0", "greedy", 20);
  run_json(luck_match("net:sims=0", "greedy", 12) + Words{"--out", scratch / "old"});
  std::string saved = std::string(byte_order_mark) + "# my games\r\n";
  const std::string clean = contents(scratch / "old/games.jsonl");
  for (const std::string_view line : split_lines(clean)) saved += formatted(" {}\r\n", line);
  scratch.write("old/games.jsonl", saved);

  const Json later = run_json(match + correct_luck + Words{"--out", scratch / "old"});
  const Json at_once = run_json(match + correct_luck);
  EXPECT_EQ(later["score"], at_once["score"]);
  EXPECT_EQ(later["score_error"], at_once["score_error"]);
  EXPECT_THAT(contents(scratch / "old/games.jsonl"),
              testing::HasSubstr("# my games\r\n {\"luck\":["));
  EXPECT_EQ(run_json(match + Words{"--out", scratch / "old"})["score"], at_once["raw_score"]);
}

TEST(Luck, ATournamentAgreesWithItsMatch) {
  const Words rest{"jackaroo", "net:sims=0", "greedy", "--games", "30", "--correct-luck"};
  const Json match = run_json(Words{"match"} + rest);
  const Json table = run_json(Words{"tournament"} + rest);
  for (const char* key : {"score", "score_error", "raw_score", "raw_score_error"})
    EXPECT_EQ(table["crosstable"][0][key], match[key]) << key;
  EXPECT_NEAR(-table["ratings"][1]["elo"].get<double>(), match["elo"], 0.01);
}

TEST(Luck, NeedsAGameWithDeals) {
  expect_refusal({"match", "connect4", "random", "greedy", "--correct-luck"}, "has no deals");
  expect_refusal({"train", "connect4", "--dry-run", "--correct-luck"}, "has no deals");
}

}  // namespace
}  // namespace outback::test

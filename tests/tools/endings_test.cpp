// Plans, proofs and stand-offs, through the real program.

#include "support/endings.hpp"

#include <fstream>

#include <gmock/gmock.h>

#include "outback/selfplay/storage/shard.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

TEST(PlanCommand, ItsMovesLeadThroughItsPositionsToTheFinish) {
  const Json plan = run_json(
      {"plan", "billabong", "--position", "rg race g R3,3 R12,9 G11,6 G13,7", "--time", "1h"});
  EXPECT_EQ(plan["optimal"], true);
  ASSERT_EQ(plan["length"], plan["moves"].size());
  Json shown;
  for (std::size_t step = 0; step < plan["moves"].size(); ++step) {
    shown = run_json({"show", "billabong", "--position", plan["positions"][step], "--move",
                      plan["moves"][step]});
    const auto pieces = [](const std::string& text) { return text.substr(sizeof "rg race r"); };
    EXPECT_EQ(pieces(shown["position"]), pieces(plan["positions"][step + 1]));
  }
  EXPECT_EQ(shown["winners"], Json::array({1}));
  EXPECT_EQ(shown["position"], plan["positions"].back());
}

TEST(PlanCommand, AnswersEachLineOfItsInput) {
  const Outcome outcome = run({"plan", "billabong", "--position", "-", "--width", "50", "--json"},
                              "rg race r R10,10 G1,1\nstartpos\nrgb race b R1,1 G1,2 B9,9\n");
  const auto lines = outcome.lines();
  EXPECT_EQ(outcome.status, 2);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0]["length"], 2);
  EXPECT_THAT(lines[1]["error"].get<std::string>(), testing::HasSubstr("still to be placed"));
  EXPECT_EQ(lines[2]["length"], 1);
}

TEST(Endings, WhatCannotBePlannedOrSolvedIsRefusedWithTheReason) {
  expect_refusal({"plan", "connect4"}, "not a race");
  expect_refusal({"plan", "jackaroo"}, "hidden cards");
  expect_refusal({"plan", "billabong", "--position", "rg race r R1,1"}, "the game is over");
  expect_refusal({"plan", "billabong", "--mb", "0"}, "--mb");
  expect_refusal({"analyze", "jackaroo", "--bot", "solver"}, "hidden cards");
  expect_refusal({"analyze", "billabong:players=3", "--bot", "solver"}, "needs two players");
  expect_refusal({"bench", "connect4", "--what", "plans"}, "cannot be planned");
  expect_refusal({"bench", "jackaroo", "--what", "solver"}, "cannot be solved");
}

TEST(Endings, TheMoveThatIsAdvisedHasBeenPutToTheSolver) {
  const std::string position = "rg race g R14,13 G11,10 R10,11 G13,8";
  const Json advice = run_json({"analyze", "billabong", "--position", position, "--bot", "net"});
  const Json reply = run_json({"analyze", "billabong", "--position", position, "--move",
                               advice["move"], "--bot", "solver:nodes=2000"});
  EXPECT_NE(reply["proven"], "win");
}

TEST(Endings, NoMoveIsValuedAboveAProvenDraw) {
  const Json analysis =
      run_json({"analyze", "billabong", "--position", stand_off, "--bot", "net:sims=4000"});
  EXPECT_EQ(analysis["proven"], "draw");
  for (const Json& candidate : analysis["candidates"]) {
    EXPECT_TRUE(candidate["value"].is_null() || candidate["value"] <= 0) << candidate;
  }
}

TEST(Endings, BenchHasARowForEach) {
  const auto rows =
      run({"bench", "--what", "solver,plans", "--time", "10ms", "--threads", "1", "--json"})
          .lines();
  std::vector<std::string> names;
  for (const Json& row : rows) {
    EXPECT_GT(row["per_second"], 0);
    names.push_back(row["game"].get<std::string>() + " " + row["what"].get<std::string>());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("billabong solver", "billabong plans",
                                                   "connect4 solver"));
}

TEST(Endings, AnalysisShowsProofsThatTheTreeAloneWouldMiss) {
  for (const char* bot : {"solver", "net:sims=20", "mcts:sims=20"}) {
    const auto analyse = [&](const char* position) {
      return run_json({"analyze", "billabong", "--position", position, "--bot", bot});
    };
    const Json won = analyse("rg race r R13,12 G1,1");
    EXPECT_EQ(won["proven"], "win") << bot;
    EXPECT_EQ(won["plies"], 9) << bot;
    EXPECT_EQ(won["value"], 1) << bot;
    EXPECT_EQ(won["candidates"][0]["move"], won["move"]) << bot;
    EXPECT_EQ(won["candidates"][0]["line"].size(), 9) << bot;
    const Json held = analyse(stand_off);
    EXPECT_EQ(held["proven"], "draw") << bot;
    EXPECT_EQ(held["value"], 0) << bot;
  }
}

class StandOffs : public testing::Test {
 protected:
  StandOffs() { std::ofstream(openings) << stand_off << '\n'; }

  Scratch scratch;
  std::string openings = scratch / "openings.txt";
};

TEST_F(StandOffs, TreeBotsHoldOneAsGreen) {
  for (const std::string bot : {"net", "net:sims=100", "mcts"}) {
    const std::string folder = scratch / std::to_string(bot.size());
    run_json({"match", "billabong:max-turns=30", "solver:nodes=20000", bot, "--opening", openings,
              "--games", "2", "--out", folder});
    const Json game = recorded_games(folder).at(0);
    EXPECT_EQ(game["bots"][1], bot);
    EXPECT_EQ(game["end"], "draw") << bot;
  }
}

TEST_F(StandOffs, SelfPlayEndsOneEarlyAsADraw) {
  const Json written =
      run_json({"selfplay", "billabong", "--bot", "net:sims=400", "--games", "2", "--opening",
                openings, "--set", "play.random_moves=0", "--set", "play.from_start=0", "--set",
                "targets.lambda=1", "--out", scratch / "data"});
  const auto game = make_game(built_in_games(), "billabong");
  const auto games = ShardInfo::read(written["files"][0].get<std::string>()).load(*game);
  ASSERT_EQ(games.size(), 2);
  for (const GameData& data : games) {
    EXPECT_EQ(data.record.ending, Ending::draw);
    EXPECT_LT(data.record.moves.size(), 60);
    ASSERT_GT(data.samples.size(), 0);
    EXPECT_EQ(data.samples.score_targets[0], 0.5F);
    std::ofstream(scratch / "game.jsonl") << data.record.to_json() << '\n';
    EXPECT_THAT(run({"show", "--record", scratch / "game.jsonl"}).out,
                testing::HasSubstr("stand-off"));
  }
}

}  // namespace
}  // namespace outback::test

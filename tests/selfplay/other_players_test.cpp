// Training against, beside and from players other than the network itself.

#include <gmock/gmock.h>

#include "outback/selfplay/storage/shard.hpp"
#include "outback/selfplay/storage/shard_cycle.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

class OtherPlayers : public testing::Test {
 protected:
  Words train(const std::string& game, std::string_view folder, int games) const {
    return {"train", game,        "--out", scratch / folder, "--config",
            config,  "--threads", "1",     "--games",        std::to_string(games)};
  }

  // How many games had each seating. Only seats that the network in training had may give samples.
  std::map<Words, int> seatings(const std::string& name, const std::string& folder) const {
    const auto game = make_game(built_in_games(), name);
    std::map<Words, int> counts;
    for (const auto& [first, path] : list_shards(scratch / (folder + "/data"))) {
      for (const GameData& data : ShardInfo::read(path).load(*game)) {
        ++counts[data.record.bots];
        for (const Seat seat : data.seats) EXPECT_EQ(data.record.bots[seat], "net");
      }
    }
    return counts;
  }

  Scratch scratch;
  std::string config = scratch.write("small.toml", R"(
    network.width = 32
    optimiser.batch = 64
    replay = { first_samples = 200, window_share = 1 }
    ladder.share = 0
    storage = { checkpoint_games = 50, checkpoints = 3 })");
};

using testing::ElementsAre;
using testing::Gt;
using testing::Pair;

TEST_F(OtherPlayers, TheLearnerTakesEverySeatAndOnlyItGivesSamples) {
  run_json(train("connect4", "against", 60) + Words{"--against", "greedy"});
  EXPECT_THAT(seatings("connect4", "against"), ElementsAre(Pair(Words{"greedy", "net"}, Gt(15)),
                                                           Pair(Words{"net", "greedy"}, Gt(15))));

  run_json(train("jackaroo", "partner", 40) + Words{"--partner", "greedy"});
  for (const auto& [bots, count] : seatings("jackaroo", "partner")) {
    EXPECT_NE(bots[0], bots[2]);
    EXPECT_NE(bots[1], bots[3]);
  }

  run_json(train("jackaroo", "both", 40) + Words{"--partner", "greedy", "--against", "random"});
  const auto seated = seatings("jackaroo", "both");
  EXPECT_EQ(seated.size(), 4);
  EXPECT_TRUE(seated.contains({"random", "greedy", "random", "net"}));
}

TEST_F(OtherPlayers, EarlierNetworksPlayTheirShareAndAStopChangesNothing) {
  const Words past{"--set", "seats.past_share=0.5", "--set", "search.sims=8"};
  run_json(train("connect4", "whole", 350) + past);
  EXPECT_NEAR((seatings("connect4", "whole")[Words{"net", "net"}]), 50 + 300 * 0.5, 30);
  for (const int games : {100, 235, 350}) run_json(train("connect4", "parts", games) + past);
  EXPECT_TRUE(contents(scratch / "whole/model.safetensors") ==
              contents(scratch / "parts/model.safetensors"));
}

TEST_F(OtherPlayers, ABestResponsesLadderPlaysOnlyItsRival) {
  const Words command{"train",          "jackaroo", "--out",           scratch / "run",
                      "--config",       config,     "--threads",       "1",
                      "--against",      "random",   "--partner",       "greedy",
                      "--correct-luck", "--set",    "ladder.share=0.1"};
  // By then there are checkpoints, which a ladder in self-play would play too.
  run_json(command + Words{"--games", "200"});
  EXPECT_EQ(train_until_judged(command, scratch / "run", "random").size(), 1);
}

TEST_F(OtherPlayers, ThatCannotBeSeatedAreRefused) {
  expect_refusal(train("connect4", "never", 1) + Words{"--partner", "greedy"},
                 "needs a game with partners");
  expect_refusal(train("connect4", "never", 1) + Words{"--against", "gredy"}, "seats.against");
  expect_refusal(
      train("connect4", "never", 1) + Words{"--against", "greedy", "--set", "seats.past_share=0.1"},
      "give one");
  EXPECT_FALSE(fs::exists(scratch / "never"));
}

TEST_F(OtherPlayers, ARecordedGameTeachesItsMovesAndItsResult) {
  const auto game = make_game(built_in_games(), "connect4");
  GameRecord record;
  record.start = "121212";
  record.moves = {"3", "2"};
  const Samples samples = data_of_record(*game, record, {}).samples;
  EXPECT_THAT(samples.score_targets, ElementsAre(0, 1, 0, 0, 1, 0, 0, 0));
  EXPECT_EQ(std::ranges::count(samples.policy_targets, 1), 2);
  EXPECT_EQ(std::ranges::count(samples.policy_targets, 0), 12);
  record.moves.pop_back();  // as after a forfeit
  EXPECT_EQ(data_of_record(*game, record, {}).samples.size(), 0);
}

TEST_F(OtherPlayers, AMatchsRecordsTeachAStudent) {
  const auto score = [&](const std::string& folder) -> double {
    return run_json({"match", "connect4", "net:sims=0,path=" + scratch / folder,
                     "alphabeta:depth=4", "--games", "400"})["score"];
  };
  run_json({"match", "connect4", "net:sims=8", "net:sims=8,noise=1", "--games", "3000", "--out",
            scratch / "match"});
  run_json(train("connect4", "untrained", 0));
  run_json({"train", "connect4", "--data", scratch / "match", "--out", scratch / "student", "--set",
            "ladder.share=0"});
  EXPECT_GT(score("student"), score("untrained") + 0.2);

  run_json({"match", "jackaroo", "greedy", "random", "--games", "10", "--out", scratch / "cards"});
  EXPECT_GT(run_json(train("jackaroo", "dealt", 10) +
                     Words{"--data", scratch / "cards/games.jsonl"})["samples"],
            1000);
  expect_refusal(train("connect4", "never", 1) + Words{"--data", scratch / "cards"},
                 "line 1: it is a game of 'jackaroo");
}

}  // namespace
}  // namespace outback::test

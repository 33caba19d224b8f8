#include <set>

#include <gmock/gmock.h>

#include "outback/engine/base/text.hpp"
#include "outback/search/settings.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

class Data : public testing::Test {
 protected:
  std::string self_play(const std::string& game, const std::string& bot, int games,
                        const Words& more = {}) const {
    const Words command{"selfplay", game,          "--bot", bot, "--games", std::to_string(games),
                        "--out",    scratch / game};
    return run_json(command + more)["files"].back();
  }

  std::vector<GameData> games_in(const std::string& game, const std::string& folder) const {
    std::vector<GameData> all;
    for (const auto& [first, path] : list_shards(scratch / (folder + "/data"))) {
      for (GameData& each : ShardInfo::read(path).load(*make_game(built_in_games(), game)))
        all.push_back(std::move(each));
    }
    return all;
  }

  Scratch scratch;
};

TEST_F(Data, ShardsAreTheSameAtAnyThreadCount) {
  const std::string one = contents(self_play("connect4", "mcts:sims=30", 40, {"--threads", "1"}));
  fs::remove_all(scratch / "connect4");
  EXPECT_TRUE(contents(self_play("connect4", "mcts:sims=30", 40, {"--threads", "2"})) == one);
}

TEST_F(Data, SelfPlayMakesTheGamesAndTargetsThatTrainingDoes) {
  for (const GameEntry& entry : built_in_games()) {
    const std::string game(entry.name);
    const Words common{"--seed", "7",
                       "--set",  "search.sims=12",
                       "--set",  "targets.lambda=0.6",
                       "--set",  "long_search.sims=0"};
    run_json(Words{"train", game, "--from", source_path("agents/" + game + ".safetensors"),
                   "--games", "3", "--threads", "1", "--out", scratch / (game + "-run")} +
             common);
    // So few games make no step, and leave the network that played them.
    self_play(game, "net:name=net,path=" + scratch / (game + "-run"), 3, common);
    const auto trained = games_in(game, game + "-run");
    const auto written = games_in(game, game);
    ASSERT_EQ(trained.size(), 3);
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(written.at(i).record.to_json(), trained[i].record.to_json());
      EXPECT_TRUE(written[i].samples == trained[i].samples) << game;
    }
  }
}

TEST_F(Data, EverySearchSettingIsABotsKeyAndATrainingSetting) {
  const std::string listed = run({"list"}).out;
  const std::string config = run({"train", "connect4", "--dry-run"}).out;
  SearchSettings search;
  for (const Setting& key : search_keys(search)) {
    EXPECT_THAT(listed, testing::HasSubstr(std::string(key.help)));
    EXPECT_THAT(config, testing::HasSubstr(formatted("\n{} = ", key.key)));
  }
  const auto moves_with = [&](const std::string& bot, const Words& more) {
    fs::remove_all(scratch / "connect4");
    self_play("connect4", bot, 1, more + Words{"--opening", "none"});
    return games_in("connect4", "connect4").at(0).samples.policy_targets;
  };
  const auto by_key = moves_with("net:temperature=3,c=0.3", {});
  EXPECT_EQ(by_key, moves_with("net", {"--set", "search.temperature=3", "--set",
                                       "search.exploration=0.3"}));
  EXPECT_NE(by_key, moves_with("net:c=0.3", {}));
  expect_refusal({"selfplay", "connect4", "--bot", "net", "--games", "1", "--out", scratch / "x",
                  "--set", "optimiser.batch=8"},
                 "only the search, long_search, play and targets");
}

TEST_F(Data, GamesFromTheStartDifferOrAWarningSaysSo) {
  self_play("connect4", "net:sims=50", 300, {"--opening", "none"});
  std::set<std::vector<std::string>> distinct;
  for (const GameData& game : games_in("connect4", "connect4")) distinct.insert(game.record.moves);
  EXPECT_GE(distinct.size(), 270);
  EXPECT_THAT(run({"selfplay", "connect4", "--bot", "net:noise=0", "--set", "play.random_moves=0",
                   "--games", "20", "--opening", "none", "--out", scratch / "same"})
                  .err,
              testing::HasSubstr("only 1 of 20 games were distinct"));
}

TEST_F(Data, UnlikePartnersPlayTogether) {
  self_play("jackaroo", "me+greedy", 2, {"--define", "me=net:sims=0"});
  EXPECT_EQ(games_in("jackaroo", "jackaroo").at(1).record.bots,
            (Words{"me", "me", "greedy", "greedy"}));
}

TEST_F(Data, AMissingShardIsPlayedAgain) {
  self_play("connect4", "mcts:sims=10", 20);
  const std::string middle = self_play("connect4", "mcts:sims=10", 40);
  self_play("connect4", "mcts:sims=10", 60);
  const std::string before = contents(middle);
  fs::remove(middle);
  self_play("connect4", "mcts:sims=10", 60);
  EXPECT_TRUE(contents(middle) == before);
  expect_refusal({"selfplay", "connect4", "--bot", "mcts:sims=10", "--games", "70", "--out",
                  scratch / "connect4", "--set", "search.noise=2"},
                 "search.noise=2.0'. Name another folder");
}

TEST_F(Data, FreshLossesComeFromGamesThatAreNeverTrainedOn) {
  self_play("connect4", "random", 200);
  const Words train{"train", "connect4",       "--data",    scratch / "connect4",
                    "--out", scratch / "run",  "--threads", "1",
                    "--set", "ladder.share=0", "--set",     "replay.reuse=30"};
  run_json(train + Words{"--games", "1000"});
  run_json(train + Words{"--games", "1200"});
  // Random games can only be learned by heart.
  const Json line = json_lines(scratch / "run/metrics.jsonl").back();
  EXPECT_GT(line["fresh_value_loss"], line["value_loss"].get<double>() + 0.3);
}

TEST_F(Data, OneDamagedShardAmongOthersIsSkipped) {
  const std::string first = self_play("connect4", "random", 5);
  self_play("connect4", "random", 12);
  fs::resize_file(first, fs::file_size(first) / 2);
  const Outcome outcome = run(
      {"train", "connect4", "--data", scratch / "connect4", "--out", scratch / "run", "--json"});
  EXPECT_THAT(outcome.err, testing::HasSubstr("It is skipped"));
  EXPECT_EQ(outcome.lines().at(0)["games"], 7);
}

TEST_F(Data, FeaturesCanBeMadeAgainFromTheRecords) {
  for (const GameEntry& entry : built_in_games()) {
    const auto game = make_game(built_in_games(), entry.name);
    const auto path = self_play(std::string(entry.name), "mcts:sims=4", 2);
    const auto original = ShardInfo::read(path).load(*game);

    TensorFile file = TensorFile::load(path, shard_format);
    file.metadata.at("head_start") = "an older one";
    std::ranges::fill(file.tensors.at("seen.features").bytes, 0);
    file.save(path, shard_format);
    const auto rebuilt = ShardInfo::read(path).load(*game);
    ASSERT_EQ(rebuilt.size(), 2);
    EXPECT_GT(rebuilt[1].samples.size(), 2);
    EXPECT_TRUE(rebuilt[1].samples == original[1].samples) << entry.name;
  }
}

TEST_F(Data, WhatASeatSawShowsNoOtherHand) {
  const auto tensors = TensorFile::load(self_play("jackaroo", "greedy", 2), shard_format).tensors;
  const auto& text = tensors.at("seen.positions").bytes;
  const auto views = split_lines({text.data(), text.size()});
  const auto seats = tensors.at("sample.seat").values<std::uint8_t>();
  ASSERT_EQ(views.size(), seats.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    const auto hands = split(words(views[i])[1], '/');
    for (std::size_t seat = 0; seat < 4; ++seat) {
      const bool shown = hands[seat].find_first_not_of("?-") != std::string::npos;
      EXPECT_EQ(shown, seat == seats[i] && hands[seat] != "-") << views[i];
    }
  }
}

TEST_F(Data, ANetworkLearnsFromShardsAlone) {
  self_play("connect4", "mcts:sims=200", 3000);
  const Words train{"train", "connect4",      "--data",    scratch / "connect4",
                    "--out", scratch / "run", "--threads", "1",
                    "--set", "ladder.share=0"};
  const Words match{"match",  "connect4", "net:sims=0,path=" + scratch / "run",
                    "greedy", "--games",  "1000"};
  run_json(train + Words{"--games", "0"});
  const double before = run_json(match)["score"];
  EXPECT_EQ(run_json(train)["games"], 3000);
  EXPECT_GT(run_json(match)["score"], before + 0.08);
}

TEST_F(Data, ABadShardIsRefusedByName) {
  const std::string path = self_play("connect4", "random", 5);
  const auto train = [&](const char* game) {
    return Words{"train", game, "--data", scratch / "connect4", "--out", scratch / "run"};
  };
  expect_refusal(train("jackaroo"), "it is for 'connect4', not jackaroo");
  expect_refusal(
      {"selfplay", "connect4", "--bot", "greedy", "--games", "9", "--out", scratch / "connect4"},
      "Name another folder");
  TensorFile::load(path, shard_format).save(path, {shard_format.name, shard_format.version + 1});
  expect_refusal(train("connect4"), "upgrade");
  fs::copy_file(source_path("tests/fixtures/run-1/model.safetensors"), path,
                fs::copy_options::overwrite_existing);
  expect_refusal(train("connect4"), "outback-model");
  fs::resize_file(path, 100);
  expect_refusal(train("connect4"), "games-000000000000.safetensors");
  EXPECT_FALSE(fs::exists(scratch / "run"));
}

TEST_F(Data, ThePythonExampleAgreesWithTheProgram) {
  run_json({"train", "connect4", "--games", "500", "--out", scratch / "run", "--threads", "1"});
  const std::string model = scratch / "run/model.safetensors";
  const Outcome outcome =
      Process({python, source_path("examples/read_data.py"), scratch / "run", model}).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto lines = split_lines(outcome.out);
  const double value =
      run_json({"analyze", "connect4", "--position", Json::parse(lines[1])["start"], "--bot",
                "net:sims=0,path=" + model})["value"];
  EXPECT_NEAR(std::stod(std::string(words(lines[0])[1])), (value + 1) / 2, 1e-5);
  EXPECT_NE(value, 0);
}

}  // namespace
}  // namespace outback::test

#include <gmock/gmock.h>

#include "outback/engine/text.hpp"
#include "outback/selfplay/training/shard.hpp"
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

  Scratch scratch;
};

TEST_F(Data, ShardsAreTheSameAtAnyThreadCount) {
  const std::string one = contents(self_play("connect4", "mcts:sims=30", 40, {"--threads", "1"}));
  fs::remove_all(scratch / "connect4");
  EXPECT_TRUE(contents(self_play("connect4", "mcts:sims=30", 40, {"--threads", "2"})) == one);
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
      "name another folder");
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
  const Outcome outcome = Process({python, source_path("examples/read_data.py"),
                                   self_play("connect4", "greedy", 1), model})
                              .wait();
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

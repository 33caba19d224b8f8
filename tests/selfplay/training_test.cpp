#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "outback/engine/base/format.hpp"
#include "outback/engine/base/random.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/selfplay/training/ladder.hpp"
#include "outback/selfplay/training/saved_run.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

// Small and quick to learn, with no ladder.
constexpr std::string_view small_run = R"(
network.width = 32
search.sims = 8
optimiser.batch = 128
replay = { window = 6000, first_samples = 500 }
ladder.share = 0
storage = { checkpoint_games = 100, checkpoints = 4, data_mb = 0 }
)";

class Training : public testing::Test {
 protected:
  Words train(std::string_view folder, std::string game = "connect4", int threads = 1) const {
    return {"train",    std::move(game), "--out",     scratch / folder,
            "--config", config,          "--threads", std::to_string(threads)};
  }
  std::string weights(const std::string& folder) const {
    return contents(scratch / (folder + "/model.safetensors"));
  }
  std::int64_t games_saved(const std::string& folder) const {
    const RunFolder run{scratch / folder};
    return fs::exists(run.state()) ? SavedRun::load(run.state()).counters.games : 0;
  }
  double score(const std::string& game, const std::string& folder,
               const std::string& opponent) const {
    const std::string bot = "net:sims=0,path=" + scratch / folder;
    return run_json({"match", game, bot, opponent, "--games", "1000"})["score"];
  }

  Scratch scratch;
  std::string config = scratch.write("small.toml", small_run);
};

TEST_F(Training, AnUntrainedNetworkLearnsEachGame) {
  for (const auto& [game, games] :
       {std::pair("billabong", "1500"), {"jackaroo", "3000"}, {"connect4", "3000"}}) {
    const Words command{"train",     game, "--out", scratch / game,
                        "--threads", "1",  "--set", "ladder.share=0"};
    run_json(command + Words{"--games", "0"});
    const double before = score(game, game, "greedy");
    EXPECT_EQ(run_json(command + Words{"--games", games})["games"].dump(), games);
    // Each score is good to about 3 points.
    EXPECT_GT(score(game, game, "greedy"), before + 0.08) << game;
  }
}

TEST_F(Training, TheResidualNetworkLearnsConnect4) {
  const Words command = train("run") + Words{"--set", "network.architecture=residual",
                                             "--set", "network.depth=2",
                                             "--set", "search.sims=24"};
  run_json(command + Words{"--games", "0"});
  const double before = score("connect4", "run", "greedy");
  run_json(command + Words{"--games", "2560"});
  EXPECT_GT(score("connect4", "run", "greedy"), before + 0.08);
}

TEST_F(Training, FourPlayersTrainWithTheSameCommand) {
  run_json(train("run", "billabong:players=4") + Words{"--games", "30"});
  const Json line = json_lines(scratch / "run/metrics.jsonl").back();
  EXPECT_EQ(line["wins_by_seat"].size(), 4);
  EXPECT_GT(line["steps"], 0);
}

TEST_F(Training, TheWindowGrowsWithTheRunUpToItsLimit) {
  const auto last_line = [&](const char* games) {
    run_json(train("run") + Words{"--games", games, "--set", "replay.window_share=0.2"});
    return json_lines(scratch / "run/metrics.jsonl").back();
  };
  // A sample's mean age is half of the window.
  last_line("400");
  const Json young = last_line("420");
  const double window = 500 + 0.2 * young["samples"].get<double>();
  EXPECT_NEAR(young["sample_age"], window / 2, 0.05 * window);
  last_line("2500");
  EXPECT_NEAR(last_line("2520")["sample_age"], 3000, 200);
}

TEST_F(Training, StoppingHalfwayChangesNothing) {
  for (const std::string game : {"connect4", "jackaroo"}) {
    run_json(train(game + "-whole", game) + Words{"--games", "300"});
    run_json(train(game + "-halves", game) + Words{"--games", "150"});
    const std::string halfway = weights(game + "-halves");
    run_json(train(game + "-halves", game) + Words{"--games", "300"});
    EXPECT_TRUE(weights(game + "-whole") == weights(game + "-halves")) << game;
    EXPECT_FALSE(weights(game + "-whole") == halfway) << game;
  }
}

TEST_F(Training, TwentyKillsChangeNothing) {
  const Words often{"--set", "storage.save_seconds=0.02", "--set", "storage.metrics_seconds=0.01"};
  const auto game = make_game(built_in_games(), "connect4");
  Rng rng(1);
  for (int kill = 0; kill < 20; ++kill) {
    const std::int64_t before = games_saved("killed");
    Process process(program + train("killed") + often + Words{"--time", "1h"});
    // Some kills fall while it starts, and the rest while it plays and saves.
    if (kill % 4 != 1) wait_until([&] { return games_saved("killed") > before; });
    std::this_thread::sleep_for(std::chrono::milliseconds(rng.below(kill % 4 == 1 ? 700 : 60)));
    process.signal(SIGKILL);
    process.wait();

    const RunFolder run{scratch / "killed"};
    Model::load(run.latest(), game->facts().signature);
    for (const auto& [games, path] : run.checkpoints()) Model::load(path, game->facts().signature);
    for (const auto& [first, path] : list_shards(run.data())) ShardInfo::read(path).load(*game);
    EXPECT_GE(games_saved("killed"), before);
  }

  const Words total{"--games", std::to_string(games_saved("killed") + 50)};
  run_json(train("killed") + total);
  run_json(train("unbroken") + total);
  EXPECT_TRUE(weights("killed") == weights("unbroken"));
  const auto lines = json_lines(scratch / "killed/metrics.jsonl");
  ASSERT_GT(lines.size(), 15);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    for (const char* key : {"seconds", "games", "samples", "steps"}) {
      EXPECT_GE(lines[i][key], lines[i - 1][key]) << key << " on line " << i;
    }
  }
}

TEST_F(Training, KillsAmongManyThreadsLeaveEveryGameOnce) {
  const Words often{"--set", "storage.save_seconds=0.02", "--set", "storage.data_mb=1000",
                    "--set", "replay.window_share=1",     "--set", "replay.window=1e7"};
  Rng rng(1);
  for (const int threads : {4, 32, 2, 7, 3}) {
    const std::int64_t before = games_saved("run");
    Process process(program + train("run", "connect4", threads) + often + Words{"--time", "1h"});
    wait_until([&] { return games_saved("run") > before; });
    std::this_thread::sleep_for(std::chrono::milliseconds(rng.below(60)));
    process.signal(SIGKILL);
    process.wait();
  }
  // Enough to learn from however early the kills fell, since a run that has not learned warns.
  const std::int64_t total = games_saved("run") + 300;
  const Outcome outcome = run(train("run") + often + Words{"--games", std::to_string(total)});
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("warning")));
  const auto game = make_game(built_in_games(), "connect4");
  std::int64_t games = 0;
  for (const auto& [first, path] : list_shards(RunFolder{scratch / "run"}.data())) {
    for (const GameData& each : ShardInfo::read(path).load(*game))
      ASSERT_EQ(each.record.number, games++);
  }
  EXPECT_EQ(games, total);
}

TEST_F(Training, ManyThreadsScaleTheBatchAndStayCloseToTheWeights) {
  const auto last_line = [&](int threads, const char* games) {
    run_json(train("run", "connect4", threads) + Words{"--games", games});
    return json_lines(scratch / "run/metrics.jsonl").back();
  };
  last_line(1, "500");
  const Json one = last_line(1, "1500");
  const Json many = last_line(64, "3500");
  EXPECT_EQ(one["batch"], 128);
  EXPECT_EQ(many["batch"], 256);
  EXPECT_EQ(many["threads"], 64);
  EXPECT_NEAR(many["sample_reuse"], 3, 0.1);
  // A game in flight for each thread, and four steps' worth of about 12 samples each that wait.
  EXPECT_LT(many["play_lead"], one["play_lead"].get<double>() + 2 * (64 + 4 * 256 / 3.0 / 12));
}

TEST_F(Training, StoredGamesTeachTheSameOnAnyFewThreads) {
  for (const char* games : {"100", "200", "300"}) {
    run_json({"selfplay", "connect4", "--bot", "mcts:sims=20", "--games", games, "--out",
              scratch / "data"});
  }
  const Words data{"--data", scratch / "data", "--games", "1000"};
  run_json(train("one") + data);
  run_json(train("five", "connect4", 5) + data);
  EXPECT_TRUE(weights("one") == weights("five"));
}

TEST_F(Training, ADeepNetworksBatchesStayFullAndItsRunRepeats) {
  for (const char* folder : {"run", "again"}) {
    run_json(train(folder) + Words{"--games", "200", "--set", "network.architecture=residual",
                                   "--set", "network.depth=1"});
  }
  const Json line = json_lines(scratch / "run/metrics.jsonl").back();
  EXPECT_EQ(line["games_in_flight"], 64);
  EXPECT_GT(line["mean_batch"], 0.9 * 64);
  EXPECT_TRUE(weights("run") == weights("again"));
}

TEST_F(Training, AnInterruptSavesEverythingAndOthersAreKeptOut) {
  const Words command = train("run") + Words{"--json", "--set", "storage.metrics_seconds=0.05"};
  Process process(program + command + Words{"--time", "1h"});
  wait_until([&] { return fs::exists(scratch / "run/metrics.jsonl"); });
  expect_refusal(command + Words{"--time", "1h"}, "another process is using");
  // Further signals must not spoil the save.
  for (int i = 0; i < 2000; ++i) {
    process.signal(SIGINT);
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 130) << outcome.err;
  const Json games = outcome.lines().back()["games"];
  EXPECT_EQ(games, games_saved("run"));
  EXPECT_EQ(games, json_lines(scratch / "run/metrics.jsonl").back()["games"]);

  const Words total{"--games", std::to_string(games_saved("run") + 50)};
  run_json(train("run") + total);
  run_json(train("unbroken") + total);
  EXPECT_TRUE(weights("run") == weights("unbroken"));
}

TEST_F(Training, AFullDiskLeavesTheLastSaveGood) {
  run_json(train("run") + Words{"--games", "100"});
  const std::string saved = weights("run");
  const Words limited{"/bin/sh", "-c", R"(ulimit -f 200; exec "$0" "$@")"};
  const Outcome outcome =
      Process(limited + program + train("run") + Words{"--games", "200"}).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("cannot write"), HasSubstr("resumes from its last save")));
  EXPECT_TRUE(weights("run") == saved);
  EXPECT_EQ(run_json(train("run") + Words{"--games", "200"})["games"], 200);
}

TEST_F(Training, ANanStopsTheRunAndReachesNoFile) {
  const Outcome outcome =
      run(train("run") + Words{"--games", "500", "--set", "optimiser.learning_rate=1e30"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("lower --set optimiser.learning_rate"));
  EXPECT_EQ(run_json(train("run") +
                     Words{"--games", "100", "--set", "optimiser.learning_rate=0.001"})["games"],
            100);
}

TEST_F(Training, AnExplodedNetworkIsNeverSaved) {
  // However few steps follow the last save.
  for (const char* games : {"57", "61", "70"}) {
    fs::remove_all(scratch / "run");
    run_json(train("run") + Words{"--games", "50", "--set", "optimiser.warmup_steps=0"});
    const std::string sound = weights("run");
    const Outcome outcome =
        run(train("run") + Words{"--games", games, "--set", "optimiser.learning_rate=1000"});
    EXPECT_EQ(outcome.status, 1) << games;
    EXPECT_TRUE(weights("run") == sound);
    EXPECT_EQ(run_json(train("run") +
                       Words{"--games", "200", "--set", "optimiser.learning_rate=0.015"})["games"],
              200);
  }
}

TEST_F(Training, ASaveThatHadExplodedGoesBackToACheckpoint) {
  run_json(train("run") + Words{"--games", "150"});
  const RunFolder folder{scratch / "run"};
  SavedRun saved = SavedRun::load(folder.state());
  for (auto& [name, tensor] : saved.learner) {
    if (name.starts_with("adam.")) continue;
    std::vector<float> huge(tensor.values<float>().begin(), tensor.values<float>().end());
    for (float& weight : huge) weight *= 1e6F;
    tensor = Tensor::of<float>(huge, tensor.shape);
  }
  saved.save(folder.state());
  const Outcome outcome = run(train("run") + Words{"--games", "200"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("goes on from '" + folder.checkpoint(100).string()));
}

TEST_F(Training, DamagedFilesThatItCanDoWithoutAreSkipped) {
  const Words command = train("run") + Words{"--set", "storage.checkpoints=100"};
  run_json(command + Words{"--games", "300"});
  // A run of a second that has had no ladder can always afford a round.
  run_json(command + Words{"--time", "1s"});
  const RunFolder folder{scratch / "run"};
  fs::copy_file(folder.latest(), folder.best());
  const fs::path shard = list_shards(folder.data()).rbegin()->second;
  for (const fs::path& path : {shard, folder.best()})
    fs::resize_file(path, fs::file_size(path) / 2);
  for (const auto& [games, path] : folder.checkpoints()) fs::resize_file(path, 100);

  const Outcome outcome = run(command + Words{"--games", std::to_string(games_saved("run") + 1),
                                              "--set", "ladder.share=0.1"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr(shard.string() + "': it is truncated"),
                    HasSubstr("best.safetensors': it is truncated"),
                    testing::ContainsRegex("model-[0-9]+.safetensors[^\n]*goes on without it")));
}

TEST_F(Training, ARelativeOpeningsFileIsFoundFromAnotherFolder) {
  scratch.write("book", "44\n45\n");
  const Words inside{"/bin/sh", "-c", R"(cd "$0" && exec "$@")", scratch / ""};
  const Words first = train("run") + Words{"--games", "5", "--set", "play.openings=book"};
  ASSERT_EQ(Process(inside + program + first).wait().status, 0);
  const Outcome outcome = run(train("run") + Words{"--games", "10"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("changes from")));
}

TEST_F(Training, FineTuningKeepsItsParentsStrengthAndNamesIt) {
  const std::string parent = source_path("agents/jackaroo.safetensors");
  const Words command{"train", "jackaroo", "--out", scratch / "run", "--threads", "1"};
  run_json(command + Words{"--from", parent, "--games", "300"});
  const Json match =
      run_json({"match", "jackaroo", "net:sims=0,checkpoint=latest,path=" + scratch / "run",
                "net:sims=0", "--games", "2000"});
  EXPECT_GT(match["elo"], -20);

  EXPECT_NO_THROW(train_until_judged(command, scratch / "run", "parent"));
  EXPECT_THAT(contents(scratch / "run/config.toml"),
              AllOf(HasSubstr("parent = \"agents/jackaroo.safetensors (weights="),
                    HasSubstr(formatted("revision = \"{}\"", revision()))));
  const auto model = TensorFile::load(scratch / "run/model.safetensors", Model::format);
  EXPECT_THAT(model.text("parent"), testing::StartsWith("agents/jackaroo.safetensors (weights="));
  EXPECT_EQ(model.text("revision"), revision());
}

TEST_F(Training, AResumeRefusesAnotherGameOrShapeAndLogsOtherChanges) {
  const Words more{"--games", "4"};
  run_json(train("run", "jackaroo") + Words{"--games", "2"});
  expect_refusal(train("run", "connect4") + more, "is of 'jackaroo', not 'connect4'");
  expect_refusal(train("run", "jackaroo:king=sweep") + more, "king=sweep");
  expect_refusal(train("run", "jackaroo") + more + Words{"--set", "network.width=64"},
                 "network.width = 32, not 64");
  EXPECT_THAT(run(train("run", "jackaroo") + more + Words{"--set", "replay.reuse=2"}).err,
              HasSubstr("replay.reuse changes from 1.0 to 2.0"));
  EXPECT_THAT(contents(scratch / "run/metrics.jsonl"),
              HasSubstr(R"({"key":"replay.reuse","from":"1.0","to":"2.0"})"));
}

TEST_F(Training, FromStartsWithAnotherRunsWeights) {
  run_json(train("basic", "jackaroo") + Words{"--games", "20"});
  run_json(train("gulf", "jackaroo:rules=gulf") +
           Words{"--games", "0", "--from", scratch / "basic"});
  const auto tensors = [&](const std::string& run) {
    return TensorFile::load(scratch / (run + "/model.safetensors"), Model::format).tensors;
  };
  EXPECT_TRUE(tensors("gulf") == tensors("basic"));
}

TEST_F(Training, TheLadderKeepsABestAndDoesNotAffectLearning) {
  run_json(train("judged") + Words{"--games", "6000"});
  const Words judged =
      train("judged") + Words{"--set", "ladder.share=0.1",        "--set", "ladder.seconds=0.5",
                              "--set", "ladder.opponents=random", "--set", "ladder.sims=0"};
  const Json rung = train_until_judged(judged, scratch / "judged", "random", 200)[0];
  EXPECT_EQ(rung["opponent"], "random");
  EXPECT_GT(rung["score"], 0.8);
  EXPECT_GT(rung["score_error"], 0);
  EXPECT_TRUE(fs::exists(scratch / "judged/best.safetensors"));

  const Words total{"--games", std::to_string(games_saved("judged") + 50)};
  run_json(judged + total);
  run_json(train("plain") + total);
  EXPECT_TRUE(weights("plain") == weights("judged"));
}

TEST_F(Training, TheLadderWarnsOfAWeakerNetworkAndKeepsTheBest) {
  run_json(train("run") + Words{"--games", "0"});
  const auto game = make_game(built_in_games(), "connect4");
  const RunFolder run{scratch / "run"};
  const Model untrained = Model::load(run.latest(), game->facts().signature);
  run_json(train("run") + Words{"--games", "3000"});
  fs::copy_file(run.latest(), run.best());
  TrainSettings settings;
  settings.ladder = {.opponents = {}, .sims = 0, .games = 400};
  LadderHistory history;
  const auto round =
      Ladder(*game, {settings}, "cpu").play(run, untrained, {.seconds = 600}, history, {});
  EXPECT_THAT(round.warning, HasSubstr("significantly weaker"));
  EXPECT_TRUE(contents(run.best()) == weights("run"));
}

TEST_F(Training, CheckpointsAreThinnedEvenlyAndOldShardsGo) {
  for (const char* games : {"500", "1000", "1600"})
    run_json(train("run") + Words{"--games", games});
  const RunFolder run{scratch / "run"};
  EXPECT_THAT(run.checkpoints(), testing::ElementsAre(testing::Key(400), testing::Key(800),
                                                      testing::Key(1200), testing::Key(1600)));
  EXPECT_GE(list_shards(run.data()).begin()->first, 500);
}

TEST_F(Training, AWiderCheckpointIntervalStillCoversTheRun) {
  run_json(train("run") + Words{"--games", "60", "--set", "storage.checkpoint_games=10"});
  run_json(train("run") + Words{"--games", "1600"});
  EXPECT_GE(RunFolder{scratch / "run"}.checkpoints().begin()->first, 400);
}

TEST_F(Training, OtherDataIsAnnouncedAndReadFromItsStart) {
  for (const char* games : {"200", "150"}) {
    run_json(
        {"selfplay", "connect4", "--bot", "greedy", "--games", games, "--out", scratch / games});
  }
  EXPECT_EQ(run_json(train("run") + Words{"--data", scratch / "200"})["games"], 200);
  const Words second = train("run") + Words{"--data", scratch / "150", "--json"};
  const Outcome outcome = run(second);
  EXPECT_THAT(outcome.err, HasSubstr("data changes from"));
  EXPECT_EQ(outcome.lines().back()["games"], 350);
  EXPECT_EQ(run(second).lines().back()["games"], 350);
}

TEST_F(Training, WhatHasNoEffectIsPointedOut) {
  EXPECT_THAT(run(train("run") + Words{"--games", "2"}).err,
              testing::ContainsRegex("nothing has been learned.*after about 543"));
  EXPECT_THAT(run(train("run") + Words{"--games", "3", "--from", "elsewhere"}).err,
              HasSubstr("--from is for a new run"));
  const std::string gulf = scratch.write("gulf.toml", "game = 'jackaroo:rules=gulf'");
  EXPECT_THAT(run({"train", "jackaroo", "--dry-run", "--config", gulf}).err,
              HasSubstr("was written for"));

  EXPECT_THAT(run(train("run") + Words{"--games", "2"}).err,
              HasSubstr("already had all that was asked"));
}

TEST_F(Training, MetricsHaveEveryFigure) {
  run_json(train("run") + Words{"--games", "300"});
  const Json line = json_lines(scratch / "run/metrics.jsonl").back();
  for (const char* key : {"seconds",           "games",           "samples",
                          "value_loss",        "policy_loss",     "fresh_value_loss",
                          "fresh_policy_loss", "policy_entropy",  "gradient_norm",
                          "game_length",       "sample_age",      "sample_reuse",
                          "games_per_second",  "sims_per_second", "memory_mb",
                          "self_play_share",   "learning_share",  "serial_share",
                          "play_lead",         "threads",         "batch",
                          "games_in_flight",   "mean_batch"}) {
    EXPECT_GT(line.at(key).get<double>(), 0) << key;
  }
  EXPECT_LT(line.at("dead_units").get<double>(), 0.5);
  EXPECT_NEAR(line["draws"].get<double>() + line["wins_by_seat"][0].get<double>() +
                  line["wins_by_seat"][1].get<double>(),
              1, 1e-4);
}

TEST_F(Training, SettingsReadBackAndMistakesAreNamed) {
  const Words dry{"train", "connect4", "--dry-run"};
  const std::string printed = run(dry + Words{"--set", "Search.Sims = 77"}).out;
  EXPECT_THAT(printed, HasSubstr("sims = 77"));
  EXPECT_EQ(run(dry + Words{"--config", scratch.write("a.toml", printed)}).out, printed);
  EXPECT_EQ(run(dry + Words{"--config",
                            scratch.write("b.toml",
                                          "\xef\xbb\xbf# mine\r\n\r\n[SEARCH]\r\n sims=77 \r\n")})
                .out,
            printed);

  const auto file = [&](std::string_view text) {
    return dry + Words{"--config", scratch.write("c.toml", text)};
  };
  expect_refusal(file("\n[search]\nsimms = 3"),
                 "line 3: unknown setting 'search.simms': the nearest is search.sims");
  expect_refusal(file("[targets]\nlambda = 1.5"), "line 2: targets.lambda must be");
  expect_refusal(file("network.width = 33"), "multiple of 32");
  expect_refusal(dry + Words{"--set", "seed=9007199254740993"}, "not '9007199254740993'");
  expect_refusal(dry + Words{"--set", "seed=9007199254740993.0"}, "must be a whole number");
  expect_refusal(file("search.root = 'best'"), "the root policies are auto, halving, race");
  expect_refusal(file("format = 2"), "newer Outback");
  for (const char* mistake : {"[search", "[=]", "é = 1", "seed = 1 ×"})
    expect_refusal(file(mistake), "line 1: this is not TOML");
  expect_refusal(dry + Words{"--set", "ladder.opponents=nobody"}, "no such bot");
  expect_refusal(dry + Words{"--device", "cuda:99"}, "no device 'cuda:99'");
}

}  // namespace
}  // namespace outback::test

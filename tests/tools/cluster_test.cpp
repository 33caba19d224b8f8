// The real program under a real mpirun, over TCP.

#include <csignal>
#include <set>

#include <gmock/gmock.h>

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Rank 0 works in one folder and the others in an empty one, as if they shared no disk.
class Cluster : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(OUTBACK_MPIRUN).empty()) GTEST_SKIP() << "built without MPI";
    fs::create_directory(scratch / "away");
    fs::current_path(scratch / "");
  }

  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_TRUE(fs::is_empty(scratch / "away"));
    }
    fs::current_path(source_path(""));
  }

  Words mpirun(int ranks, const Words& arguments) const {
    const Words rank = Words{"/bin/sh", "-c", R"(echo $$ > "$0$OMPI_COMM_WORLD_RANK" && exec "$@")",
                             scratch / "pid"} +
                       program + arguments + Words{"--threads", "1", "--json"};
    return Words{OUTBACK_MPIRUN,
                 "--allow-run-as-root",
                 "--oversubscribe",
                 "--mca",
                 "pml",
                 "ob1",
                 "--mca",
                 "btl",
                 "tcp,self",
                 "--mca",
                 "btl_tcp_if_include",
                 "lo",
                 "-n",
                 "1"} +
           rank + Words{":", "-n", std::to_string(ranks - 1), "--wdir", scratch / "away"} + rank;
  }

  // Its one line of output.
  Json run_shared(int ranks, const Words& arguments) const {
    const Outcome outcome = Process(mpirun(ranks, arguments)).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, ContainsRegex("games, from [1-9]")) << "some rank played nothing";
    EXPECT_EQ(outcome.lines().size(), 1);
    return outcome.lines().at(0);
  }

  void signal_rank(int rank, int number) const {
    ::kill(std::stoi(contents(scratch / formatted("pid{}", rank))), number);
  }

  Scratch scratch;
};

std::vector<Json> games_in_shards(const fs::path& folder) {
  std::vector<Json> games;
  for (const auto& [first, path] : list_shards(folder / "data")) {
    for (const std::string& record : ShardInfo::read(path).records())
      games.push_back(Json::parse(record));
  }
  return games;
}

std::int64_t saved_games(const fs::path& run) {
  const fs::path model = run / "model.safetensors";
  return fs::exists(model) ? TensorFile::load(model, Model::format, false).integer("games") : 0;
}

// Every game stays in the window, and so reaches a shard.
const Words jackaroo_run{"train", "jackaroo",
                         "--out", "run",
                         "--set", "replay.window_share=1",
                         "--set", "replay.window=5e6",
                         "--set", "replay.reuse=0.2",
                         "--set", "storage.save_seconds=0.1",
                         "--set", "ladder.share=0"};

TEST_F(Cluster, SelfPlayWritesTheSameFiles) {
  fs::copy_file(source_path("agents/jackaroo.safetensors"), "model");
  const Words command{
      "selfplay", "jackaroo:rules=gulf", "--bot", "net:path=model,sims=0", "--games", "60"};
  run_json(command + Words{"--out", "one"});
  run_shared(3, command + Words{"--out", "three"});
  const std::string shard = "/data/games-000000000000.safetensors";
  EXPECT_TRUE(contents("one" + shard) == contents("three" + shard));
}

TEST_F(Cluster, ALongResultComesWholeOnStandardOutput) {
  Words command{"tournament", "connect4", "--games", "2"};
  for (int bot = 0; bot < 12; ++bot) command.push_back(formatted("mcts:sims=2,name=bot{}", bot));
  // Whether mpirun would mix up the streams is a race.
  for (int attempt = 0; attempt < 6; ++attempt) {
    const Outcome outcome = Process(mpirun(2, command)).wait();
    ASSERT_THAT(outcome.err, testing::Not(HasSubstr("\"")));
    EXPECT_EQ(outcome.lines().at(0)["ratings"].size(), 12);
  }
}

TEST_F(Cluster, ATournamentHasTheSameGames) {
  scratch.write("openings", "44\n1234\n76\n");
  const Words command{
      "tournament",  "connect4",
      "net:sims=20", "mcts:sims=300,name=m",
      "greedy",      formatted("ugi:name=outside,nodes=50,cmd={} engine connect4", program[0]),
      "--games",     "40",
      "--opening",   "openings"};
  EXPECT_EQ(run_shared(3, command + Words{"--out", "three"}),
            run_json(command + Words{"--out", "one"}));
  EXPECT_EQ(recorded_games("three"), recorded_games("one"));
}

TEST_F(Cluster, ASequentialTestStopsAtTheSameGame) {
  const Words command{"match", "connect4", "mcts:sims=600", "mcts:sims=200", "--sprt", "0,40"};
  EXPECT_EQ(run_shared(3, command)["llr"], run_json(command)["llr"]);
}

TEST_F(Cluster, TrainingLearns) {
  EXPECT_EQ(run_shared(3, {"train", "connect4", "--out", "run", "--games", "4000"})["games"], 4000);
  run_json({"train", "connect4", "--out", "untrained", "--games", "0"});
  const Json match = run_json({"match", "connect4", "net:path=run,checkpoint=latest,sims=0",
                               "net:path=untrained,sims=0", "--games", "400"});
  EXPECT_GT(match["score"], 0.65);
}

TEST_F(Cluster, ATournamentResumesAfterARankIsKilled) {
  const Words command{"tournament", "connect4", "mcts:sims=3000", "greedy", "--games"};
  Process job(mpirun(3, command + Words{"1000000", "--out", "cup"}));
  wait_until(
      [] { return fs::exists("cup/games.jsonl") && fs::file_size("cup/games.jsonl") > 5000; });
  signal_rank(2, SIGKILL);
  EXPECT_NE(job.wait().status, 0);
  const std::string before = contents("cup/games.jsonl");

  const Words longer = command + Words{std::to_string(split_lines(before).size() + 200)};
  EXPECT_EQ(run_shared(2, longer + Words{"--out", "cup"}),
            run_json(longer + Words{"--out", "one"}));
  EXPECT_TRUE(contents("cup/games.jsonl").starts_with(before.substr(0, before.rfind('\n'))));
  EXPECT_THAT(recorded_games("cup"), testing::UnorderedElementsAreArray(recorded_games("one")));
}

TEST_F(Cluster, ARunResumesAfterARankIsKilled) {
  for (const int victim : {1, 0}) {
    Process job(mpirun(3, jackaroo_run + Words{"--time", "10m"}));
    wait_until([before = saved_games("run")] { return saved_games("run") > before + 100; });
    signal_rank(victim, SIGKILL);
    EXPECT_NE(job.wait().status, 0);
  }
  auto before = games_in_shards("run");
  before.resize(saved_games("run"));
  const std::size_t total = before.size() + 400;
  run_shared(2, jackaroo_run + Words{"--games", std::to_string(total)});

  const auto games = games_in_shards("run");
  ASSERT_EQ(games.size(), total);
  EXPECT_TRUE(std::equal(before.begin(), before.end(), games.begin()));
  std::set<Json> deals;
  for (std::size_t i = 0; i < total; ++i) {
    EXPECT_EQ(games[i]["number"], i);
    EXPECT_TRUE(deals.insert(games[i]["start"]).second) << i;
  }
}

TEST_F(Cluster, TrainingDoesNotWaitForASlowRank) {
  Process job(mpirun(3, jackaroo_run + Words{"--time", "10m"}));
  wait_until([] { return saved_games("run") > 0; });
  signal_rank(1, SIGSTOP);
  wait_until([before = saved_games("run")] { return saved_games("run") > before + 600; });
  signal_rank(1, SIGCONT);
  signal_rank(2, SIGTERM);
  const Outcome outcome = job.wait();
  EXPECT_EQ(outcome.status, 130) << outcome.err;
  EXPECT_EQ(outcome.lines().at(0)["games"], saved_games("run"));
}

TEST_F(Cluster, AMistakeIsReportedOnce) {
  const Outcome outcome = Process(mpirun(3, {"train", "chess", "--out", "run"})).wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("unknown game"));
  EXPECT_EQ(outcome.err.find("unknown game"), outcome.err.rfind("unknown game"));
}

TEST_F(Cluster, RanksWithOtherArgumentsAreRefused) {
  const std::string long_bot = "greedy" + std::string(300, ' ');
  const Words command = mpirun(2, {"match", "connect4", "random", long_bot});
  const Outcome outcome = Process(command + Words{"--seed", "2"}).wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ContainsRegex("--seed 2.*the same program and arguments"));
}

TEST_F(Cluster, AProgramThatARankLacksIsNamed) {
  fs::create_symlink(program[0], "engine");
  const Outcome outcome = Process(mpirun(2, {"match", "connect4",
                                             "ugi:nodes=1,cmd=./engine engine connect4", "greedy"}))
                              .wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ContainsRegex("on rank 1: .*does not start"));
}

TEST(Slurm, TasksThatCannotFindEachOtherSaySo) {
  const auto errors_among = [](const std::string& tasks) {
    return Process(Words{"/usr/bin/env", "SLURM_STEP_NUM_TASKS=" + tasks} + program +
                   Words{"match", "connect4", "greedy", "random", "--games", "2"})
        .wait()
        .err;
  };
  EXPECT_THAT(errors_among("4"), HasSubstr("4 tasks with no PMI"));
  EXPECT_THAT(errors_among("1"), testing::Not(HasSubstr("PMI")));
}

TEST_F(Cluster, LuckIsMeasuredOnEveryRank) {
  const Words match{"match", "jackaroo", "net:sims=0", "greedy", "--games", "80", "--correct-luck"};
  EXPECT_EQ(run_shared(2, match)["score"], run_json(match)["score"]);
}

TEST_F(Cluster, AStudyGivesEachRunAndItsRatingsToAllTheRanks) {
  const Json result =
      run_shared(3, {"study", "connect4", "--vary", "seats.against=,greedy", "--seeds", "2",
                     "--games", "400", "--rating-games", "100", "--out", "study"});
  EXPECT_GT(result["arms"][1]["elo_error"], 0);
  // No game of one run may reach the next.
  for (const Json& arm : result["arms"]) {
    for (const Json& game : games_in_shards(arm["runs"][1]["folder"].get<std::string>())) {
      EXPECT_EQ(game["seed"], 2);
      EXPECT_EQ(game["bots"][0] != game["bots"][1], arm["settings"]["seats.against"] == "greedy");
    }
  }
}

}  // namespace
}  // namespace outback::test

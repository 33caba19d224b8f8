#include "outback/tools/cli/commands/commands.hpp"

#include <csignal>
#include <set>
#include <thread>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "outback/engine/base/failure.hpp"
#include "outback/engine/base/interrupt.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/games/openings.hpp"
#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

TEST(Commands, EveryHelpEndsWithAnExample) {
  for (const cli::Command& command : cli::all_commands()) {
    const Outcome outcome = run({std::string(command.name), "--help"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(std::string(trim(split_lines(trim(outcome.out)).back())),
                testing::StartsWith(formatted("outback {}", command.name)));
  }
}

TEST(Commands, ListNamesEveryGameAndBot) {
  Words names;
  for (const Json& line : run({"list", "--json"}).lines()) names.push_back(line["name"]);
  EXPECT_EQ(join(names, " "),
            "billabong jackaroo connect4 random greedy alphabeta solver mcts net ugi");
}

TEST(Commands, MovesShowAndPerft) {
  EXPECT_EQ(run({"moves", "connect4", "--position", "11111122222233333344"}).status, 2);
  EXPECT_THAT(run({"moves", "connect4", "--position", "44"}).out,
              testing::StartsWith("1\t441\n2\t442\n"));
  EXPECT_EQ(run_json({"show", "connect4", "--position", "12121", "--move", "2", "1"}),
            Json::parse(R"({"position":"1212121","turn":1,"over":true,"winners":[0]})"));
  EXPECT_EQ(run_json({"show", "jackaroo", "--position",
                      "H,H,H,H/72,S2,S3,S4/H,H,H,H/S1,S2,S3,S4 2/3/2/2 - 0 1"})["turn"],
            1);
  EXPECT_EQ(run_json({"perft", "billabong", "--depth", "2"})["counts"], Json({216, 216 * 215}));
}

TEST(Commands, AnalyzeGivesItsReasons) {
  const Json result =
      run_json({"analyze", "connect4", "--position", "17171", "--bot", "mcts:sims=500"});
  EXPECT_EQ(result["move"], "1");
  EXPECT_EQ(result["sims"], 500);
  int visits = 0;
  for (const Json& candidate : result["candidates"]) visits += candidate["visits"].get<int>();
  EXPECT_EQ(visits, 500);
  EXPECT_EQ(result["candidates"][0]["line"][0], "1");
}

TEST(Commands, ABadLineOfInputIsNumberedAndTheRestAreAnswered) {
  const Outcome outcome =
      run({"show", "connect4", "--position", "-", "--json"},
          "\xef\xbb\xbf 44 \r\n\r\n# a note\r\n9\r\n" + std::string(9000, '1') + "\nSTARTPOS");
  EXPECT_EQ(outcome.status, 2);
  const auto lines = outcome.lines();
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0]["position"], "44");
  EXPECT_EQ(lines[1]["line"], 4);
  EXPECT_THAT(lines[2]["error"].get<std::string>(), HasSubstr("longer than 4096"));
  EXPECT_EQ(lines[3]["position"], "startpos");
}

TEST(Commands, InputLinesEndInAnyWay) {
  const Words show{"show", "connect4", "--position", "-", "--json"};
  const Outcome clean = run(show, "4453\n\n44\n9\n1234\n");
  EXPECT_EQ(clean.lines().size(), 4);
  EXPECT_EQ(run(show, "4453\r\r44\r9\r1234\r").out, clean.out);
  EXPECT_EQ(run(show, "4453\r\n\r\n44\r\n9\r\n1234").out, clean.out);
}

TEST(Commands, BadInputExitsWithOneMessageThatNamesTheCause) {
  const Scratch scratch;
  const std::string model = source_path("tests/fixtures/run-1/model.safetensors");
  const std::vector<std::pair<Words, std::string>> cases{
      {{"fly"}, "the commands are list"},
      {{"moves", "chess"}, "the games are billabong, jackaroo, connect4"},
      {{"moves", "billabong:seats=3"}, "billabong takes players, max-turns"},
      {{"moves", "billabong:players=5"}, "from 2 to 4"},
      {{"moves", "jackaroo:ten=burn,ten=move"}, "given twice"},
      {{"moves", "billabong", "--position", "rg race r r8,8 g1,1"}, "lake"},
      {{"show", "billabong", "--position", "rg race r R5,5 G6,6", "--move", "J 5,5 6,6"},
       "the path from 5,5 crosses the lake"},
      {{"perft", "connect4", "--depth", "x"}, "--depth must be"},
      {{"match", "connect4", "greedy"}, "B is required"},
      {{"match", "connect4", "greedy", "oracle"}, "the bots are random"},
      {{"match", "connect4", "greedy", "mcts:sims=-1"}, "sims must be"},
      {{"match", "jackaroo", "mcts:rollout_moves=2", "greedy"}, "needs a network"},
      {{"match", "connect4", "greedy", "greedy+greedy"}, "names 2 partners"},
      {{"match", "connect4", "greedy", "random", "--sprt", "5,0"}, "E0 must be below E1"},
      {{"match", "jackaroo", "greedy", "alphabeta"}, "nothing hidden"},
      {{"match", "connect4", "greedy", "net:path=" + model}, "jackaroo"},
      {{"match", "connect4", "greedy", "net:path=" + scratch / "absent"}, "absent"},
      {{"match", "connect4", "greedy", "net:path=" + scratch.write("text", "not a model at all")},
       "safetensors"},
      {{"train", "connect4", "--out", scratch / "run", "--time", "5"}, "such as 90s"},
      {{"elo", "--counts", "1,2"}, "three numbers"},
      {{"bench", "--what", "everything"}, "the rows are playouts"},
  };
  for (const auto& [command, cause] : cases) expect_refusal(command, cause);
}

TEST(Commands, AFlagWithAFalseValueIsNotGiven) {
  const auto shown = [](const Words& flags) { return run(Words{"show", "connect4"} + flags).out; };
  const std::string plain = shown({});
  const std::string json = shown({"--json"});
  ASSERT_NE(plain, json);
  for (const char* flag : {"--json=false", "--json=0", "--json=no", "--json=off"})
    EXPECT_EQ(shown({flag}), plain) << flag;
  EXPECT_EQ(shown({"--json=true"}), json);
  EXPECT_EQ(shown({"--json", "--json=false"}), plain);
  EXPECT_EQ(run({"play", "connect4", "--random-opening=false"}, "quit\n").out,
            run({"play", "connect4"}, "quit\n").out);
  expect_refusal({"show", "connect4", "--json=perhaps"}, "--json");
}

TEST(Commands, AnErrorIsToldWithoutItsStackTrace) {
  EXPECT_EQ(failure_message(std::runtime_error("sizes differ\nframe #0: c10::Error")),
            "sizes differ");
}

#ifndef __SANITIZE_ADDRESS__  // which cannot start under a memory limit
TEST(Commands, ANetworkTooBigForMemoryIsOneLine) {
  const Scratch scratch;
  const Outcome outcome =
      Process(Words{"/bin/sh", "-c", R"(ulimit -d 600000; exec "$0" "$@")"} + program +
              Words{"train", "connect4", "--out", scratch / "run", "--games", "1", "--threads", "1",
                    "--set", "network.architecture=residual", "--set", "network.width=2048",
                    "--set", "network.depth=64"})
          .wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::MatchesRegex("outback: out of memory[^\n]*\n"));
}
#endif

TEST(Interrupts, OpeningsStopLoading) {
  const Scratch scratch;
  const auto game = make_game(built_in_games(), "connect4");
  const std::string path = scratch.write("openings", "44\n45\n");
  interrupt_requested = true;
  EXPECT_THROW(read_openings(*game, path), Interrupted);
  interrupt_requested = false;
}

TEST(Interrupts, ASecondCtrlCEndsTheProgramAndABurstDoesNot) {
  // Reading a file is not interrupted, and this one never ends.
  const Scratch scratch;
  const std::string path = scratch / "openings";
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  Process process(program + Words{"match", "connect4", "random", "random", "--opening", path});
  pollfd writer{};
  wait_until([&] { return (writer.fd = ::open(path.c_str(), O_WRONLY | O_NONBLOCK)) >= 0; });
  const auto reader_leaves_within = [&](int ms) { return ::poll(&writer, 1, ms) > 0; };

  for (int i = 0; i < 20; ++i) {
    process.signal(SIGINT);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_FALSE(reader_leaves_within(1000));
  process.signal(SIGINT);
  EXPECT_TRUE(reader_leaves_within(60'000));
  ::close(writer.fd);
  EXPECT_EQ(process.wait().status, 130);
}

TEST(Commands, BenchTimesABot) {
  const Words command{"bench", "jackaroo", "--time", "10ms", "--threads", "1", "--bot"};
  const Json row = run_json(command + Words{"greedy"});
  EXPECT_EQ(row["what"], "moves");
  EXPECT_GT(row["per_second"], 0);
  EXPECT_EQ(row["signature"], run_json(command + Words{"greedy"})["signature"]);
  EXPECT_NE(row["signature"], run_json(command + Words{"random"})["signature"]);
  expect_refusal({"bench", "--bot", "greedy"}, "--bot needs a game");
}

TEST(Commands, EveryBotPlaysEveryTable) {
  for (const auto& [game, seats] : {std::pair("connect4", 2),
                                    {"billabong", 2},
                                    {"billabong:players=3", 3},
                                    {"billabong:players=4", 4}}) {
    for (const char* bot : {"greedy", "alphabeta:depth=2", "mcts:sims=40"}) {
      const Json result = run_json({"match", game, bot, "random", "--games", "23"});
      EXPECT_EQ(result["games"], 24);
      EXPECT_GT(result["score"], 1.0 / seats + 0.2) << bot << " in " << game;
    }
  }
  EXPECT_GT(
      run_json({"match", "jackaroo:rules=gulf", "greedy", "random", "--games", "100"})["score"],
      0.95);
}

TEST(Commands, BenchSignaturesFollowTheSeedAndNotTheThreads) {
  const auto signatures = [](const char* seed) {
    std::map<std::string, std::set<std::string>> by_row;
    for (const Json& row :
         run({"bench", "connect4", "--time", "10ms", "--threads", "2", "--seed", seed, "--json"})
             .lines()) {
      EXPECT_GT(row["per_second"], 0);
      by_row[row["what"]].insert(row["signature"]);
    }
    return by_row;
  };
  const auto first = signatures("1");
  const auto other = signatures("2");
  ASSERT_EQ(first.size(), 12);
  EXPECT_EQ(signatures("1"), first);
  for (const auto& [row, seen] : first) {
    EXPECT_EQ(seen.size(), 1) << row;
    EXPECT_NE(other.at(row), seen) << row;
  }
}

}  // namespace
}  // namespace outback::test

#include <csignal>
#include <fstream>
#include <set>

#include <gmock/gmock.h>

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/version.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

class Tournament : public testing::Test {
 protected:
  Words cup(const std::string& folder, const std::string& games) const {
    return {"tournament", "connect4", "greedy", "mcts:sims=50",  "random",
            "--games",    games,      "--out",  scratch / folder};
  }

  Scratch scratch;
};

TEST_F(Tournament, RatesEveryPairingFromTheAnchor) {
  const Json ratings = run_json(cup("cup", "100") + Words{"--anchor", "random"})["ratings"];
  ASSERT_EQ(ratings.size(), 3);
  EXPECT_EQ(ratings[2], Json({{"name", "random"},
                              {"elo", 0},
                              {"elo_error", 0},
                              {"games", 200},
                              {"score", ratings[2]["score"]},
                              {"forfeits", 0}}));
  EXPECT_GT(ratings[1]["elo"], ratings[1]["elo_error"]);
  EXPECT_EQ(recorded_games(scratch / "cup").size(), 300);

  run_json(cup("gauntlet", "10") + Words{"--gauntlet", "random"});
  const auto games = recorded_games(scratch / "gauntlet");
  EXPECT_EQ(games.size(), 20);
  for (const Json& game : games) EXPECT_THAT(game["bots"], testing::Contains("random"));
}

TEST_F(Tournament, TheSameGamesComeOutAtAnyThreadCountAndAfterAKill) {
  const Json result = run_json(cup("one", "2000") + Words{"--threads", "1"});
  const auto games = recorded_games(scratch / "one");
  EXPECT_EQ(run_json(cup("two", "2000") + Words{"--threads", "2"}), result);
  EXPECT_TRUE(recorded_games(scratch / "two") == games);

  const std::string file = scratch / "killed/games.jsonl";
  Process process(program + cup("killed", "2000"));
  wait_until([&] { return fs::exists(file) && fs::file_size(file) > 10'000; });
  process.signal(SIGKILL);
  process.wait();
  fs::resize_file(file, fs::file_size(file) - 20);
  EXPECT_EQ(run_json(cup("killed", "2000")), result);
  EXPECT_TRUE(recorded_games(scratch / "killed") == games);
}

TEST_F(Tournament, AResumeAddsEntrantsAndGamesAndPlaysNoneTwice) {
  run_json(
      {"tournament", "connect4", "random", "greedy", "--games", "10", "--out", scratch / "cup"});
  const std::string before = contents(scratch / "cup/games.jsonl");
  run_json(cup("cup", "20"));
  EXPECT_THAT(contents(scratch / "cup/games.jsonl"), testing::StartsWith(before));
  EXPECT_EQ(recorded_games(scratch / "cup").size(), 60);

  expect_refusal(cup("cup", "20") + Words{"--seed", "2"}, "the seed '1', not '2'");
  expect_refusal(cup("cup", "20") + Words{"--opening", "none"},
                 "the openings 'random', not 'none'");
  expect_refusal({"tournament", "connect4", "random", "mcts:name=greedy", "--out", scratch / "cup"},
                 "'greedy' has changed");
  std::ofstream(scratch / "cup/games.jsonl", std::ios::app) << "{}\n";
  expect_refusal(cup("cup", "20"), "line 61");
}

TEST_F(Tournament, ARunGivesARatingCurveAndItsChangeIsRefused) {
  const Words train{"train",         "connect4",      "--out",
                    scratch / "run", "--set",         "storage.checkpoint_games=50",
                    "--set",         "ladder.share=0"};
  run_json(train + Words{"--games", "400"});
  const std::string net = "net:sims=0,name=mine,path=" + scratch / "run";
  std::map<int, std::string> curve;
  const Json result =
      run_json({"tournament", "connect4", "random", net + ",checkpoint=4", "--games", "4"});
  for (const Json& rating : result["ratings"]) {
    if (!rating.contains("run")) continue;
    EXPECT_GT(rating["train_seconds"], 0);
    curve[rating["train_games"]] = rating["name"];
  }
  EXPECT_EQ(curve,
            (decltype(curve){
                {100, "mine@100"}, {200, "mine@200"}, {300, "mine@300"}, {400, "mine@400"}}));

  const Words match{"match", "connect4", net, "random", "--out", scratch / "match"};
  run_json(match);
  run_json(train + Words{"--games", "600"});
  expect_refusal(match, "'mine' has changed");
}

TEST_F(Tournament, AMatchIsNotPlayedAgainWithItsBotsSwapped) {
  const Words rest{"--games", "10", "--out", scratch / "swapped"};
  run_json(Words{"match", "connect4", "greedy", "random"} + rest);
  expect_refusal(Words{"match", "connect4", "random", "greedy"} + rest, "the other way round");
}

TEST_F(Tournament, EverySeatPlaysEveryOpening) {
  run_json({"tournament", "billabong:players=3", "greedy", "alphabeta:depth=2", "--games", "6",
            "--out", scratch / "cup"});
  std::map<std::string, std::set<Json>> tables;
  for (const Json& game : recorded_games(scratch / "cup"))
    tables[game["start"]].insert(game["bots"]);
  ASSERT_EQ(tables.size(), 2);
  for (const auto& [start, seatings] : tables) EXPECT_EQ(seatings.size(), 6);
}

TEST_F(Tournament, UnlikePartnersTakeEverySeatOnTheSameDeals) {
  run_json({"match", "jackaroo", "me+random", "greedy", "--define", "me=mcts:sims=2", "--games",
            "4", "--out", scratch / "match"});
  const auto games = recorded_games(scratch / "match");
  ASSERT_EQ(games.size(), 4);
  const auto hands = [](const Json& position) {
    return std::string(words(position.get<std::string>())[1]);
  };
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(games[i]["bots"][i], "me");
    EXPECT_EQ(games[i]["bots"][(i + 2) % 4], "random");
    EXPECT_EQ(games[i]["start"], games[0]["start"]);
    for (int deal = 0; deal < 10; ++deal)
      EXPECT_EQ(hands(games[i]["deals"][deal]), hands(games[0]["deals"][deal]));
  }
}

TEST_F(Tournament, CrossplayScoresEachBotWithEachPartner) {
  const Json cells = run_json({"tournament", "jackaroo", "greedy", "random", "--crossplay",
                               "greedy+random", "--games", "400"})["crossplay"];
  std::map<std::string, double> scores;
  for (const Json& cell : cells) {
    EXPECT_EQ(cell["games"], 400);
    scores[cell["bot"].get<std::string>() + "+" + cell["partner"].get<std::string>()] =
        cell["score"];
  }
  ASSERT_EQ(scores.size(), 4);
  EXPECT_GT(scores["greedy+greedy"], 0.8);
  EXPECT_NEAR(scores["random+greedy"], 0.5, 0.1);
  EXPECT_LT(scores["random+random"], 0.2);
  expect_refusal({"tournament", "connect4", "greedy", "--crossplay", "greedy"},
                 "a game with partners");
}

TEST_F(Tournament, AnSprtStopsEarlyAtTheSameGameOnAnyThreads) {
  const Words match{"match", "connect4", "mcts:sims=100", "mcts:sims=50", "--sprt", "0,30"};
  const Json result = run_json(match + Words{"--threads", "1"});
  EXPECT_EQ(result["verdict"], "H1");
  EXPECT_LT(result["games"], 2000);
  for (int resumes = 0; resumes < 2; ++resumes) {
    EXPECT_EQ(run_json(match + Words{"--threads", "2", "--out", scratch / "match"})["llr"],
              result["llr"]);
  }
  EXPECT_EQ(result["games"], recorded_games(scratch / "match").size());
  EXPECT_EQ(run_json({"match", "connect4", "random", "greedy", "--sprt", "-5,5", "--model",
                      "normalized"})["verdict"],
            "H0");
}

TEST_F(Tournament, RecordsReplayAndSayHowTheGameEnded) {
  for (const std::string game : {"jackaroo:rules=gulf", "billabong:max-turns=5"}) {
    const std::string folder = scratch / game.substr(0, 4);
    run_json({"match", game, "mcts:sims=5", "greedy", "--games", "2", "--out", folder});
    const Json record = json_lines(folder + "/games.jsonl")[1];
    EXPECT_EQ(record["end"], game[0] == 'j' ? "win" : "draw");
    EXPECT_EQ(record["sims"][0], 0);
    EXPECT_GT(record["sims"][1], 0);
    EXPECT_GT(record["ms"][1], 0);
    const auto steps = run({"show", "--record", folder, "--game", "2", "--json"}).lines();
    ASSERT_EQ(steps.size(), record["moves"].size() + 1);
    EXPECT_EQ(steps.back()["over"], true);
    EXPECT_EQ(run_json({"show", "--record", folder, "--game", "2", "--ply", "3"}), steps[3]);
    expect_refusal({"show", "--record", folder, "--game", "3"}, "holds only 2 games");
  }
}

TEST_F(Tournament, OpeningAndEntrantFilesWorkAsPeopleSaveThem) {
  const auto command = [&](std::string_view openings, std::string_view entrants) {
    return Words{"tournament", "connect4",
                 "--games",    "4",
                 "--out",      scratch / "cup",
                 "--opening",  scratch.write("openings", openings),
                 "--entrants", scratch.write("entrants", entrants)};
  };
  const std::string entrants =
      "\xef\xbb\xbf# ours\r\n[[Entrant]]\r\n Name = 'mine'\r\nbot=\"GREEDY "
      "\"\r\n\r\n[[entrant]]\r\nbot = 'random'";
  expect_refusal(command("44\n\n48\n", entrants), "line 3");
  expect_refusal(command("44", "[[entrant]]\nbot = 'greedy'\n[[entrant]]\nbot = 'gredy'"),
                 "line 4: the bot 'gredy'");
  expect_refusal(command("44", "[[entrant]]\nbots = 'greedy'"), "line 2: unknown key 'bots'");
  EXPECT_FALSE(fs::exists(scratch / "cup"));

  run_json(command("\xef\xbb\xbf# two\r\n 44 \r\n\r\n123  # the edge", entrants));
  const auto games = recorded_games(scratch / "cup");
  EXPECT_EQ(games[1]["start"], "44");
  EXPECT_EQ(games[2]["start"], "123");
  EXPECT_EQ(games[2]["sides"], Json(Words{"mine", "random"}));
}

TEST_F(Tournament, BotsThatOnlyRepeatGetNoVerdictAndTheSprtStops) {
  const Words match{"match", "connect4", "net:sims=16", "net:sims=0", "--opening",
                    "none",  "--sprt",   "0,20",        "--json"};
  const Words kept = match + Words{"--out", scratch / "match"};
  for (const Words& command : {match, kept, kept}) {
    const Outcome outcome = run(command);
    const Json result = outcome.lines().at(0);
    EXPECT_EQ(result["games"], 40);
    EXPECT_EQ(result["distinct_games"], 2);
    for (const char* key : {"score_error", "elo_error", "los", "llr", "verdict"}) {
      EXPECT_TRUE(result.at(key).is_null()) << key;
    }
    EXPECT_THAT(outcome.err, HasSubstr("leave out --opening none"));
  }
}

TEST_F(Tournament, AFewOpeningsGiveNoIntervalHoweverOftenTheyAreListedOrPlayed) {
  for (const auto& [lines, distinct] :
       {std::pair(join(Words(500, "44"), "\n"), 2), {"44\n12\n76", 6}}) {
    const Words rest{"--games", "120", "--opening", scratch.write("openings", lines)};
    const Words bots{"connect4", "net:sims=4", "net:sims=0"};
    run_json(Words{"match"} + bots +
             Words{"--games", "2", "--opening", scratch / "openings", "--out",
                   scratch / std::to_string(distinct)});
    const Json match =
        run_json(Words{"match"} + bots + rest + Words{"--out", scratch / std::to_string(distinct)});
    EXPECT_EQ(match["distinct_games"], distinct);
    EXPECT_TRUE(match.at("los").is_null());
    const Json cup = run_json(Words{"tournament"} + bots + Words{"random"} + rest);
    for (const Json& rating : cup["ratings"]) {
      EXPECT_EQ(rating.at("elo_error").is_null(), rating["name"] != cup["anchor"]);
    }
    EXPECT_THAT(cup["warning"].get<std::string>(), HasSubstr("withheld"));
  }
  const Json varied = run_json({"match", "connect4", "random", "random", "--opening", "none"});
  EXPECT_GT(varied["elo_error"], 0);
  EXPECT_TRUE(varied.at("warning").is_null());
}

TEST_F(Tournament, WinsBySeatAndLengthAreThoseOfTheRecords) {
  const Json result = run_json(cup("cup", "20"));
  std::vector<int> wins(2);
  double moves = 0;
  for (const Json& game : recorded_games(scratch / "cup")) {
    for (const int seat : {0, 1}) wins[seat] += game["result"][seat] == 1 ? 1 : 0;
    moves += static_cast<double>(game["moves"].size());
  }
  EXPECT_EQ(result["wins_by_seat"], Json(wins));
  EXPECT_NEAR(result["game_length"].get<double>(), moves / 60, 1e-5);
}

TEST_F(Tournament, AMatchAndATournamentOfTwoGiveOneFigure) {
  const Words rest{"connect4", "mcts:sims=7", "random", "--games", "100"};
  const Json match = run_json(Words{"match"} + rest);
  const Json cup =
      run_json(Words{"tournament"} + rest + Words{"--anchor", "random", "--csv", scratch / "csv"});
  ASSERT_GT(match["elo_error"], 0);
  EXPECT_EQ(cup["ratings"][0]["elo_error"], match["elo_error"]);
  EXPECT_NEAR(cup["ratings"][0]["elo"].get<double>(), match["elo"].get<double>(), 1e-4);
  EXPECT_THAT(contents(scratch / "csv"), HasSubstr("," + match["elo_error"].dump() + ","));
}

TEST_F(Tournament, TheFolderKeepsItsAnchorAndTheRevision) {
  const Json first = run_json(cup("cup", "10") + Words{"--anchor", "random"});
  EXPECT_EQ(run_json(cup("cup", "10")), first);
  const Json manifest = Json::parse(contents(scratch / "cup/tournament.json"));
  EXPECT_EQ(manifest["anchor"], "random");
  EXPECT_EQ(manifest["revision"], std::string(revision()));
}

TEST_F(Tournament, ABotThatPartnersItselfPlaysNoGameTwice) {
  const Json result = run_json({"tournament", "jackaroo", "net:sims=0", "--crossplay",
                                "net:sims=0,name=team", "--games", "8", "--out", scratch / "cup"});
  std::set<Json> games;
  for (const Json& game : recorded_games(scratch / "cup")) {
    games.insert(Json::array({game["start"], game["bots"]}));
  }
  EXPECT_EQ(games.size(), 8);
  EXPECT_EQ(result["crossplay"][0]["distinct_games"], 8);
}

TEST_F(Tournament, AFolderInWhichLikePartnersSwapSeatsKeepsItsNumbering) {
  const Words command{"tournament", "jackaroo", "greedy",        "--crossplay",
                      "random",     "--out",    scratch / "cup", "--games"};
  run_json(command + Words{"2"});
  Json manifest = Json::parse(contents(scratch / "cup/tournament.json"));
  manifest["entrants"][1].update({{"bot", "greedy + greedy"}, {"partners", 2}});
  scratch.write("cup/tournament.json", manifest.dump());
  run_json(command + Words{"4"});
  const auto games = recorded_games(scratch / "cup");
  ASSERT_EQ(games.size(), 4);
  EXPECT_EQ(games[3]["start"], games[0]["start"]);
}

TEST_F(Tournament, ClockedEnginesOnTooFewCoresAreWarnedOf) {
  const std::string crowd = std::to_string(available_threads() + 1);
  const auto warnings = [&](const std::string& keys, const std::string& threads) {
    return run({"match", "connect4",
                formatted("ugi:{},cmd={} engine connect4 --bot random", keys, program[0]), "random",
                "--games", crowd, "--threads", threads})
        .err;
  };
  EXPECT_THAT(warnings("time=300,inc=3", crowd), HasSubstr("may lose on time"));
  EXPECT_THAT(warnings("time=300,inc=3", "1"), testing::Not(HasSubstr("may lose on time")));
  EXPECT_THAT(warnings("nodes=1", crowd), testing::Not(HasSubstr("may lose on time")));
}

TEST_F(Tournament, AnUnwritableCsvIsRefusedBeforeTheFirstGame) {
  // Permissions do not stop root, but a name that is too long for its temporary file does.
  expect_refusal(cup("cup", "2") + Words{"--csv", scratch / std::string(250, 'x')},
                 "--csv cannot write");
  EXPECT_FALSE(fs::exists(scratch / "cup"));
}

TEST_F(Tournament, AMovedRunIsKnownByItsWeightsAndADamagedCheckpointIsSkipped) {
  run_json({"train", "connect4", "--out", scratch / "run", "--games", "200", "--threads", "1",
            "--set", "storage.checkpoint_games=50", "--set", "ladder.share=0"});
  const auto command = [&](const std::string& folder) {
    const std::string net = "net:sims=0,path=" + scratch / folder;
    return Words{"tournament", "connect4", net, net + ",checkpoint=2", "--games", "2"};
  };
  run_json(command("run") + Words{"--out", scratch / "cup"});
  const std::string before = contents(scratch / "cup/games.jsonl");
  fs::rename(scratch / "run", scratch / "moved");
  EXPECT_EQ(run_json(command("moved") + Words{"--out", scratch / "cup"})["games"], 6);
  EXPECT_EQ(contents(scratch / "cup/games.jsonl"), before);

  const std::string checkpoint = scratch / "moved/checkpoints/model-000000000100.safetensors";
  fs::resize_file(checkpoint, fs::file_size(checkpoint) - 100);
  const Outcome outcome = run(command("moved") + Words{"--json"});
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("skipping"), HasSubstr("100.safetensors")));
  EXPECT_EQ(outcome.lines().at(0)["ratings"].size(), 3);
}

TEST_F(Tournament, TooManyEntrantsAreRefusedBeforeAnyIsLoaded) {
  expect_refusal(Words{"tournament", "connect4"} + Words(501, "net:path=absent"),
                 "over 500 entrants");
}

TEST_F(Tournament, ANameStaysTextInCsvAndInTheTerminal) {
  const std::string entrants = scratch.write("entrants", R"toml([[entrant]]
bot = "greedy"
name = "=HYPERLINK(\"x\",1)\u001b[2J\n.")toml");
  const Outcome outcome = run(
      {"tournament", "connect4", "random", "--entrants", entrants, "--csv", scratch / "out.csv"});
  EXPECT_THAT(outcome.out, HasSubstr(R"(=HYPERLINK("x",1)\x1b[2J\x0a.)"));
  const std::string csv = contents(scratch / "out.csv");
  ASSERT_EQ(split_lines(csv).size(), 3);
  EXPECT_THAT(std::string(split_lines(csv)[1]),
              testing::StartsWith(R"("'=HYPERLINK(""x"",1)\x1b[2J\x0a.",)"));
}

}  // namespace
}  // namespace outback::test

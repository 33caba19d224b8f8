// No file runs a program, no old result stands for a new bot, and nothing stored is lost.

#include <csignal>

#include <gmock/gmock.h>

#include "outback/engine/base/files.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

class Defaults : public testing::Test {
 protected:
  static std::string replaced(std::string text, const std::string& old, const std::string& with) {
    for (auto at = text.find(old); at != text.npos; at = text.find(old, at + with.size()))
      text.replace(at, old.size(), with);
    return text;
  }

  Words train(int games) const {
    return {"train",     "connect4", "--out", scratch / "run", "--games", std::to_string(games),
            "--threads", "1"};
  }
  Words study(const std::string& folder = "study") const {
    return {"study", "connect4",       "--out", scratch / folder, "--games",         "8", "--seeds",
            "1",     "--rating-games", "2",     "--set",          "network.width=32"};
  }
  std::ptrdiff_t runs_in(const std::string& folder) const {
    return std::distance(fs::directory_iterator(scratch / folder + "/runs"), {});
  }

  Scratch scratch;
};

TEST_F(Defaults, SettingsStartNoProgramThatTheCommandDoesNotName) {
  const std::string engine = formatted("ugi:cmd=touch {}", scratch / "started");
  run_json(train(1));
  const std::string config = contents(scratch / "run/config.toml");
  for (const auto& [was, is] : {std::pair("[\"alphabeta:depth=6\"]", "[\"" + engine + "\"]"),
                                std::pair("against = \"\"", "against = \"" + engine + "\"")}) {
    const std::string path = scratch.write("run/config.toml", replaced(config, was, is));
    expect_refusal(train(2), "would start a program");
    expect_refusal({"train", "connect4", "--config", path, "--dry-run"}, "would start a program");
    expect_refusal(study() + Words{"--config", path}, "would start a program");
  }
  EXPECT_EQ(run({"train", "connect4", "--against", engine, "--dry-run"}).status, 0);
  EXPECT_FALSE(fs::exists(scratch / "started"));
  expect_refusal(train(2) + Words{"--against", engine}, "does not start");
  EXPECT_TRUE(fs::exists(scratch / "started"));
}

TEST_F(Defaults, AnEngineIsKnownByItsFiles) {
  scratch.write("player.py", contents(source_path("examples/random_bot.py")));
  const std::string script =
      scratch.write("main.py",
                    "import runpy, sys\nopen(sys.argv[1], "
                    "'a').write('x')\nrunpy.run_module('player', run_name='__main__')\n");
  const Words match{"match",
                    "connect4",
                    formatted("ugi:name=mine,cmd={} {} {}", python, script, scratch / "diary"),
                    "random",
                    "--out",
                    scratch / "games",
                    "--games"};
  run_json(match + Words{"2"});
  EXPECT_EQ(run_json(match + Words{"4"})["games"], 4);
  append_to_file(scratch / "player.py", "# changed\n");
  expect_refusal(match + Words{"6"}, "player.py was");
}

TEST_F(Defaults, GamesAreNotReusedUnderOtherSearchKeys) {
  const Words match{"match", "connect4",        "mcts:sims=5", "random",
                    "--out", scratch / "games", "--games",     "2"};
  const Json keys = run_json(match)["search"];
  EXPECT_EQ(keys.size(), 1);
  EXPECT_EQ(keys["mcts:sims=5"]["c"], 3);
  const std::string manifest = contents(scratch / "games/tournament.json");
  scratch.write("games/tournament.json", replaced(manifest, R"("key c": "3")", R"("key c": "2")"));
  expect_refusal(match, "its key c was 2, and is now 3");
}

TEST_F(Defaults, AFolderPlaysTheNetworkThatTrainNames) {
  const auto weights = [&](const std::string& keys) {
    const Scratch games;
    run_json({"match", "connect4", "net:sims=0,name=a,path=" + keys, "random", "--games", "2",
              "--out", games / "out"});
    return Json::parse(contents(games / "out/tournament.json"))["entrants"][0]["bot"];
  };
  const std::string folder = scratch / "run";
  run_json(train(1));
  fs::copy(folder + "/model.safetensors", folder + "/best.safetensors");
  EXPECT_EQ(run_json(train(900) + Words{"--set", "ladder.share=0"})["model"],
            folder + "/model.safetensors");
  EXPECT_EQ(weights(folder), weights(folder + "/model.safetensors"));
  EXPECT_NE(weights(folder), weights(folder + ",checkpoint=best"));

  append_to_file(folder + "/metrics.jsonl", R"({"games":900,"best":false,"warning":"weaker"})"
                                            "\n");
  const Outcome again = run(train(900) + Words{"--json"});
  EXPECT_THAT(again.err, HasSubstr("already had all that was asked"));
  EXPECT_EQ(again.lines().back()["model"], folder + "/best.safetensors");
  EXPECT_EQ(weights(folder), weights(folder + "/best.safetensors"));
  append_to_file(folder + "/metrics.jsonl", R"({"games":900,"best":true})"
                                            "\n");
  EXPECT_EQ(weights(folder), weights(folder + ",checkpoint=latest"));
}

TEST_F(Defaults, OtherShardsAreLearnedFromAndMovedOnesAreNotNew) {
  const auto write_data = [&](const std::string& seed) {
    run_json({"selfplay", "connect4", "--bot", "random", "--games", "10", "--seed", seed, "--out",
              scratch / "data"});
  };
  const Words learn{"train", "connect4", "--out", scratch / "run", "--data"};
  write_data("1");
  EXPECT_EQ(run_json(learn + Words{scratch / "data"})["games"], 10);
  fs::rename(scratch / "data", scratch / "moved");
  EXPECT_EQ(run_json(learn + Words{scratch / "moved"})["games"], 10);
  write_data("2");
  fs::remove_all(scratch / "moved");
  fs::rename(scratch / "data", scratch / "moved");
  EXPECT_EQ(run_json(learn + Words{scratch / "moved"})["games"], 20);
}

TEST_F(Defaults, OpeningsAreKnownByTheirPositions) {
  fs::create_directory(scratch / "old");
  const auto with = [](const std::string& path) { return Words{"--set", "play.openings=" + path}; };
  const Json first = run_json(study("old/study") + with(scratch.write("old/lines", "44\n45\n")));
  fs::rename(scratch / "old", scratch / "new");
  EXPECT_EQ(run_json(study("new/study") + with(scratch / "new/lines"))["arms"][0]["curve"],
            first["arms"][0]["curve"]);
  EXPECT_EQ(runs_in("new/study"), 1);
  run_json(train(1) + with(scratch / "new/lines"));
  scratch.write("new/lines", "44\n46\n");
  expect_refusal(study("new/study") + with(scratch / "new/lines"), "folder");
  expect_refusal(train(2), "trained with another play.openings");
}

TEST_F(Defaults, AStudyReusesARunOnlyIfEverySettingInForceIsTheSame) {
  const Words arms = study("a\"b") + Words{"--vary", "seats.against=,greedy"};
  const Json before = run_json(arms + Words{"--threads", "1"});
  const Json after = run_json(arms + Words{"--vary", "search.sims=[48,8]", "--threads", "256"});
  EXPECT_TRUE(after.contains("revision"));
  EXPECT_EQ(runs_in("a\"b"), 4);
  EXPECT_EQ(after["arms"][3]["runs"][0]["folder"], before["arms"][1]["runs"][0]["folder"]);
  for (const Json& arm : after["arms"]) {
    const std::string folder = arm["runs"][0]["folder"];
    EXPECT_THAT(contents(folder + "/config.toml"),
                HasSubstr("[search]\nsims = " + arm["settings"]["search.sims"].dump()));
    const Json last = json_lines(folder + "/metrics.jsonl").back();
    EXPECT_EQ(last["batch"], 512);
    EXPECT_EQ(last["threads"], 1);
  }
}

TEST_F(Defaults, AListOfStringsCanBeVaried) {
  for (const char* values : {"[connect4],[]", "['connect4'],[]", R"([["connect4"], []])"}) {
    const Json arms =
        run_json(study() + Words{"--vary", std::string("play.rules=") + values})["arms"];
    EXPECT_EQ(arms[0]["settings"]["play.rules"], Json::array({"connect4"})) << values;
    EXPECT_EQ(arms[1]["settings"]["play.rules"], Json::array());
  }
}

TEST_F(Defaults, NoVerdictRestsOnGamesThatWereNotPlayedOut) {
  const Json capped =
      run_json({"match", "billabong:max-turns=3", "alphabeta:depth=1", "greedy", "--sprt", "0,10"});
  EXPECT_EQ(capped["capped_games"], capped["games"]);
  EXPECT_LE(capped["games"], 50);
  for (const char* key : {"elo", "score_error", "los", "verdict"})
    EXPECT_TRUE(capped[key].is_null()) << key;
  EXPECT_THAT(capped["warning"], HasSubstr("100% of the games were not played out"));

  const std::string cheat = formatted("ugi:name=cheat,cmd={} {} illegal", python,
                                      source_path("tests/support/mock_engine.py"));
  const Json cup = run_json({"tournament", "connect4", "greedy", "random", cheat, "--games", "4"});
  EXPECT_EQ(cup["forfeited_games"], 8);
  for (const Json& rating : cup["ratings"])
    EXPECT_EQ(rating["elo"].is_null(), rating["name"] == "cheat");

  const Json arms =
      run_json({"study", "jackaroo:max-turns=2", "--out", scratch / "study", "--games", "8",
                "--seeds", "2", "--vary", "targets.lambda=0,1", "--rating-games", "4"});
  EXPECT_TRUE(arms["arms"][1]["verdict"].is_null());
  EXPECT_THAT(arms["warning"], HasSubstr("hit the cap"));
}

TEST_F(Defaults, AnIntervalIsARangeOfPossibleScores) {
  EXPECT_THAT(run({"elo", "--counts", "0,0,5"}).out, HasSubstr("100.0% (54.9% to 100.0%)"));
  EXPECT_THAT(run({"elo", "--counts", "1,0,199"}).out,
              HasSubstr("+919.5 (at least +729.6, with no upper limit)"));
  const Json counts = run_json({"elo", "--counts", "1,0,3"});
  EXPECT_EQ(counts["score_high"], 1);
  EXPECT_NEAR(counts["score_low"].get<double>(), 0.3257, 1e-4);
}

TEST_F(Defaults, TakingOutTheLuckNeverWidensAnInterval) {
  for (int seed = 1; seed <= 12; ++seed) {
    const Words match{"match",  "jackaroo",          "net:sims=0",
                      "greedy", "--games",           seed % 2 == 0 ? "4" : "20",
                      "--seed", std::to_string(seed)};
    const Json raw = run_json(match);
    const Json corrected = run_json(match + Words{"--correct-luck"});
    EXPECT_LE(corrected["score_error"], raw["score_error"]) << seed;
    if (raw["wins"] > 0 && raw["losses"] > 0) {
      EXPECT_FALSE(corrected["elo"].is_null()) << seed;
    }
  }
}

TEST_F(Defaults, RecordsAreKeptWhateverTheirLineEnds) {
  const Words match{"match", "jackaroo", "greedy", "random", "--out", scratch / "games", "--games"};
  run_json(match + Words{"6"});
  const std::string clean = contents(scratch / "games/games.jsonl");
  const Words show{"show", "--record", scratch / "games", "--game", "3", "--ply", "9"};
  const Json third = run_json(show);
  for (const std::string& text :
       {replaced(clean, "\n", "\r"), "My games\r\n" + replaced(clean, "\n", "\r\n"),
        "// note\n" + clean + "# the end", clean.substr(0, clean.size() - 1)}) {
    scratch.write("games/games.jsonl", text);
    EXPECT_EQ(run_json(show), third);
    EXPECT_THAT(run(match + Words{"8"}).err, HasSubstr("6 of the games are already played"));
    EXPECT_THAT(contents(scratch / "games/games.jsonl"), testing::StartsWith(text));
    EXPECT_EQ(run_json(match + Words{"8", "--correct-luck"})["games"], 8);
  }
  const std::string joined = replaced(clean, "\n", " ");
  scratch.write("games/games.jsonl", joined);
  expect_refusal(match + Words{"8"}, "line 1");
  EXPECT_EQ(contents(scratch / "games/games.jsonl"), joined);

  run_json(train(5));
  run_json(train(10));
  const std::string metrics = replaced(contents(scratch / "run/metrics.jsonl"), "\n", "\r");
  scratch.write("run/metrics.jsonl", metrics);
  run_json(train(15));
  EXPECT_THAT(contents(scratch / "run/metrics.jsonl"), testing::StartsWith(metrics + "{"));
}

TEST_F(Defaults, AClosedTerminalSavesTheRun) {
  Process process(program + train(100'000'000) + Words{"--set", "storage.metrics_seconds=0.05"});
  wait_until([&] { return fs::exists(scratch / "run/metrics.jsonl"); });
  process.signal(SIGHUP);
  EXPECT_EQ(process.wait().status, 130);
  EXPECT_GT(run_json(train(0))["games"], 0);
}

TEST_F(Defaults, APersonGetsFreshDeals) {
  const auto deal = [](const Words& more) {
    return run(Words{"play", "jackaroo", "--json"} + more).out;
  };
  EXPECT_EQ(deal({"--seed", "1"}), deal({"--seed", "1"}));
  EXPECT_GT((std::set{deal({}), deal({}), deal({})}).size(), 1);
}

TEST_F(Defaults, AReportLeavesOutADamagedFolder) {
  if (!OUTBACK_PAGE) GTEST_SKIP();
  for (const char* name : {"all/good", "all/bad"})
    run_json({"match", "connect4", "random", "greedy", "--games", "2", "--out", scratch / name});
  scratch.write("all/bad/tournament.json", "{");
  const Outcome outcome =
      run({"report", scratch / "all", "--out", scratch / "report.html", "--json"});
  EXPECT_THAT(outcome.err, HasSubstr("It is left out"));
  EXPECT_EQ(outcome.lines().back()["folders"], 1);
}

}  // namespace
}  // namespace outback::test

// Every release must open tests/fixtures. Add files there for a new format version; change none.

#include <gmock/gmock.h>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/games/record.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

class Formats : public testing::Test {
 protected:
  static std::string fixture(const std::string& name) {
    return source_path("tests/fixtures/" + name);
  }
  std::string copy(const std::string& name) const {
    fs::copy(fixture(name), scratch / name, fs::copy_options::recursive);
    return scratch / name;
  }

  Scratch scratch;
};

// A block of features that changed its meaning would change these.
TEST_F(Formats, StoredModelsGiveTheSameValues) {
  const auto answers = json_lines(fixture("answers.jsonl"));
  ASSERT_GE(answers.size(), 4);
  for (const Json& answer : answers) {
    const Json now = run_json({"analyze", answer["game"], "--position", answer["position"], "--bot",
                               "net:sims=0,path=" + fixture(answer["model"])});
    EXPECT_EQ(now["move"], answer["move"]) << answer;
    EXPECT_NEAR(now["value"].get<double>(), answer["value"].get<double>(), 1e-4) << answer;
    EXPECT_NEAR(now["candidates"][0]["prior"].get<double>(), answer["prior"].get<double>(), 1e-4)
        << answer;
  }
}

TEST_F(Formats, AStoredRunResumesWhole) {
  const Outcome outcome = run({"train", "jackaroo", "--out", copy("run-1"), "--games", "402"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::StartsWith("resuming after 400 games"));
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("warning")));
  EXPECT_THAT(contents(scratch / "run-1/metrics.jsonl"),
              testing::StartsWith(contents(fixture("run-1/metrics.jsonl"))));
  // It was saved without these settings, and keeps to what they were then.
  EXPECT_THAT(
      contents(scratch / "run-1/config.toml"),
      AllOf(testing::HasSubstr("epsilon = 1e-07"), testing::HasSubstr("window_share = 1.0")));
}

TEST_F(Formats, AStoredStudyTrainsAndPlaysNothingAgain) {
  const Json now = run_json({"study", "connect4", "--set", "network.width=32", "--set",
                             "network.value_width=16", "--vary", "targets.lambda=0.7", "--games",
                             "8", "--seeds", "1", "--rating-games", "2", "--out", copy("study-1")});
  const Json stored = Json::parse(contents(fixture("study-1/results.json")));
  EXPECT_EQ(now["arms"][0]["curve"], stored["arms"][0]["curve"]);
  EXPECT_EQ(now["arms"][0]["runs"][0]["folder"], scratch / "study-1/runs/base-seed1");
}

TEST_F(Formats, AStoredTournamentKeepsItsLuck) {
  const std::string folder = copy("luck-tournament-1");
  const auto resume_with = [&](const std::string& bot) -> Words {
    return {"tournament", "jackaroo",       "greedy", bot,   "--games",
            "4",          "--correct-luck", "--out",  folder};
  };
  // Its `net` was the agent that shipped then, whose games are not those of today's.
  expect_refusal(resume_with("net:sims=0"), "has changed since its games were played");
  const std::string agent = fixture("quantised-jackaroo-1.safetensors");
  EXPECT_EQ(run_json(resume_with("net:sims=0,name=net:sims=0,path=" + agent))["games"], 4);
  EXPECT_THAT(contents(scratch / "luck-tournament-1/games.jsonl"),
              testing::StartsWith(contents(fixture("luck-tournament-1/games.jsonl"))));
}

TEST_F(Formats, AStoredShardIsLearnedFrom) {
  const Json totals =
      run_json({"train", "billabong", "--data", fixture("data-1"), "--out", scratch / "run"});
  EXPECT_EQ(totals["games"], 1);
  EXPECT_GT(totals["samples"], 40);
}

TEST_F(Formats, AStoredSelfPlayFolderResumes) {
  const Json totals = run_json(
      {"selfplay", "billabong", "--bot", "greedy", "--games", "3", "--out", copy("data-1")});
  EXPECT_EQ(totals["games"], 3);
  EXPECT_EQ(totals["files"].size(), 2);
}

TEST_F(Formats, AStoredTournamentResumesAndReplays) {
  const std::string folder = copy("tournament-1");
  const Json result = run_json({"tournament", "jackaroo", "--entrants", folder + "/entrants.toml",
                                "--games", "4", "--out", folder});
  EXPECT_EQ(result["ratings"][0]["games"], 4);
  EXPECT_THAT(contents(folder + "/games.jsonl"),
              testing::StartsWith(contents(fixture("tournament-1/games.jsonl"))));
  EXPECT_EQ(run_json({"show", "--record", folder, "--game", "2"})["over"], true);
}

TEST_F(Formats, StoredBenchOutputIsABaseline) {
  const Json row = run_json({"bench", "connect4", "--what", "playouts", "--time", "20ms",
                             "--threads", "1", "--baseline", fixture("bench-1.jsonl")});
  EXPECT_GT(row["ratio"], 0);
  EXPECT_EQ(row["same_signature"], true);
}

TEST_F(Formats, ARecordsWholeNumbersAreNeverRounded) {
  Json record = json_lines(fixture("tournament-1/games.jsonl")).at(0);
  for (const char* number : {"1.5", "1e300", "9223372036854775808", "true"}) {
    record["number"] = Json::parse(number);
    EXPECT_THAT([&] { GameRecord::from_json(record.dump(), true); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("whole number")));
  }
}

TEST_F(Formats, ARecordsSeedKeepsAllItsBitsAndIsNeverNegative) {
  Json record = json_lines(fixture("tournament-1/games.jsonl")).at(0);
  record["seed"] = UINT64_MAX;
  EXPECT_EQ(GameRecord::from_json(record.dump(), true).seed, UINT64_MAX);
  record["seed"] = -1;
  EXPECT_THAT([&] { GameRecord::from_json(record.dump(), true); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("in range, not -1")));
}

}  // namespace
}  // namespace outback::test

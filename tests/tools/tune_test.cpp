#include <gmock/gmock.h>

#include "support/program.hpp"

namespace outback::test {
namespace {

// So much noise is far worse than less, and the race's margin means nothing in this game.
const Words noisy{"tune",        "connect4", "net:sims=0,noise=6,name=mine",
                  "--key",       "noise=3",  "--key",
                  "race_margin", "--games",  "1600"};

TEST(Tune, MovesABadValueAndLittleElseOnAnyThreads) {
  const Json result = run_json(noisy + Words{"--threads", "1"});
  EXPECT_EQ(result["games"], 1600);
  EXPECT_LT(result["keys"][0]["value"], 3);
  EXPECT_NEAR(result["keys"][1]["value"].get<double>(), 3, 1.5);
  EXPECT_EQ(run_json(noisy + Words{"--threads", "3"}), result);
  EXPECT_GT(run_json({"match", "connect4", result["bot"], noisy[2], "--games", "200"})["score"],
            0.6);
}

TEST(Tune, SaysWhatItCannotTune) {
  const auto refused = [](const Words& rest, const char* cause) {
    expect_refusal(Words{"tune", "connect4"} + rest, cause);
  };
  refused({"net"}, "name a key");
  refused({"greedy", "--key", "c"}, "only mcts and net");
  refused({"net", "--key", "sims"}, "no such key to tune");
  refused({"net", "--key", "noise"}, "give it a step");
  refused({"net", "--key", "c=-1"}, "its step");
  refused({"net", "--key", "c", "--key", " C "}, "twice");
}

}  // namespace
}  // namespace outback::test

// Work in one process does not share its threads or its stop.

#include <future>
#include <latch>

#include <gtest/gtest.h>

#include "outback/engine/base/machine.hpp"
#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/cluster/jobs.hpp"
#include "outback/tools/game_entries.hpp"

namespace outback::test {
namespace {

TEST(Independence, OneMatchIsStoppedInMidSearchWhileAnotherGoesOn) {
  const auto game = make_game(built_in_games(), "connect4");
  const auto games_played = [&](const char* bot, const std::atomic<bool>* stop) {
    const Entrant entrant{"bot", {parse_bot(*game, bot)}};
    const Pairing pairing(*game, entrant, entrant);
    std::int64_t next = 0;
    int played = 0;
    play_fixtures(
        *game, {.openings = Openings(*game, "none"), .deadline = Deadline({.stop = stop})},
        [&] { return next < 50 ? std::optional(Fixture{&pairing, next++}) : std::nullopt; },
        [&](const GameRecord&) { ++played; });
    return played;
  };
  std::atomic<bool> stop = false;
  auto endless = std::async(std::launch::async, games_played, "mcts:ms=3600000,mb=1", &stop);
  EXPECT_EQ(games_played("mcts:sims=500", nullptr), 50);
  stop = true;
  EXPECT_EQ(endless.get(), 0);
  EXPECT_EQ(games_played("mcts:sims=5", nullptr), 50);
}

TEST(Independence, EachLoopOfJobsGetsItsOwnThreads) {
  // No job ends until all seven are running.
  std::latch all_running(1 + 6);
  const auto run = [&](int threads) {
    cluster::run_jobs({threads}, [&, left = threads]() mutable -> std::optional<cluster::Job> {
      if (left-- <= 0) return std::nullopt;
      return cluster::Job{[&](Questions&) {
        all_running.arrive_and_wait();
        return std::optional(cluster::Delivery());
      }};
    });
  };
  auto narrow = std::async(std::launch::async, run, 1);
  run(6);
  narrow.get();
  EXPECT_TRUE(all_running.try_wait());
}

}  // namespace
}  // namespace outback::test

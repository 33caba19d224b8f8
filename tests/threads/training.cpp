// Whole runs in this process, for the thread sanitizer to watch.

#include <gtest/gtest.h>

#include "outback/engine/connect4/game.hpp"
#include "outback/nn/games/connect4/encoder.hpp"
#include "outback/selfplay/game_entry.hpp"
#include "outback/selfplay/training/train.hpp"
#include "support/scratch.hpp"

namespace outback::test {
namespace {

class LadderCounter final : public Observer {
 public:
  void notice(const std::string& text) override {
    if (text.starts_with("ladder: ") && ++rounds == 2) enough = true;
  }

  int rounds = 0;
  std::atomic<bool> enough = false;
};

class ThreadedRun : public testing::Test {
 protected:
  TrainRequest request(std::string_view folder) const {
    return {.folder = scratch / folder,
            .assignments = {"network.width=64", "search.sims=4", "optimiser.batch=256",
                            "optimiser.publish_steps=2", "replay.first_samples=200",
                            "ladder.opponents=random", "ladder.sims=0", "ladder.seconds=0.5",
                            "storage.save_seconds=0.3", "storage.checkpoint_games=100"},
            .threads = 4};
  }

  Scratch scratch;
  std::shared_ptr<const AnyGame> game = game_entry<Connect4>().make(Spec("connect4"), {});
  LadderCounter observer;
};

TEST_F(ThreadedRun, PlaysLearnsSavesAndJudgesAtOnceAndThenLearnsFromItsData) {
  TrainRequest self_play = request("run");
  self_play.seconds = 600;
  self_play.stop = &observer.enough;
  EXPECT_GT(train(*game, self_play, observer).steps, 2);
  EXPECT_GE(observer.rounds, 2);

  TrainRequest student = request("student");
  student.data = self_play.folder;
  student.games = 400;
  EXPECT_GT(train(*game, student, observer).steps, 2);
}

TEST_F(ThreadedRun, LearnsADeepNetwork) {
  TrainRequest deep = request("run");
  deep.assignments.insert(deep.assignments.end(), {"network.architecture=residual",
                                                   "network.depth=1", "play.games_in_flight=8"});
  deep.games = 120;
  EXPECT_GT(train(*game, deep, observer).steps, 2);
}

}  // namespace
}  // namespace outback::test

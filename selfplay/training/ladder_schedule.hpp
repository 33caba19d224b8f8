#pragma once

#include <future>
#include <optional>

#include "outback/engine/base/worker_pool.hpp"
#include "outback/selfplay/training/counters.hpp"
#include "outback/selfplay/training/ladder.hpp"
#include "outback/selfplay/training/train.hpp"

namespace outback {

// Says when the ladder plays, and for how long. A round borrows a few of the pool's helpers, while
// the other threads play and learn. The pool's owner makes all the calls.
class LadderSchedule {
 public:
  struct Report {
    std::optional<LadderRound> round{};  // none if it was cut short
    std::vector<std::string> warnings{};
  };

  LadderSchedule(const AnyGame& game, const TrainPlan& plan, const TrainRequest& request,
                 WorkerPool& pool);

  void resume(const Counters& counters, LadderHistory history);
  // As of the last round that was reported.
  const LadderHistory& history() const { return history_; }

  bool is_due(const Counters& now) const;
  // Whether there are new games to judge, and time to do it in.
  bool can_play(const Counters& now) const;
  void start(const Counters& now, std::function<Model()> model);
  // With every thread, once the pool has stopped.
  void play_last(const Counters& now, std::function<Model()> model);
  void cut_short() { stopped_ = true; }

  // The time that it has played since the last call, as if it had had every thread.
  double take_seconds();
  // Of a round that has ended.
  std::optional<Report> take_report();

 private:
  double seconds_allowed(const Counters& now) const;
  int threads_to_borrow() const;
  void begin(const Counters& now, std::function<Model()> model, int threads);

  Ladder ladder_;
  TrainSettings::Ladder settings_;
  RunFolder folder_;
  WorkerPool& pool_;
  LadderHistory history_;
  Counters at_last_round_;
  const std::atomic<bool>* run_stopped_;
  std::atomic<bool> stopped_ = false;
  double share_of_threads_ = 0;  // of the last round
  Clock::time_point counted_until_;

  std::shared_future<void> playing_;
  // The round's own, while it plays.
  LadderHistory next_history_;
  Report report_;
};

}  // namespace outback

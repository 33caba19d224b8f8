#pragma once

#include <string>

#include "outback/selfplay/training/plan.hpp"

namespace outback {

// Hears how a run is going. Calls come one at a time, but from any thread.
class TrainObserver {
 public:
  struct Status {
    Counters counters;
    double done;  // the share of the total
    double sims_per_second;
    Measures losses;
  };

  virtual ~TrainObserver() = default;

  virtual void progress(const Status& /*status*/) {}
  virtual void notice(const std::string& /*text*/) {}
  virtual void warning(const std::string& /*text*/) {}
};

// Makes every check that train() would, writes nothing, and returns the settings that it would use.
TrainPlan check_training(const AnyGame& game, const TrainRequest& request);

// Starts or resumes the run, and returns its totals once it is saved. An interrupt saves and
// returns too. Any failure leaves the last save good.
Counters train(const AnyGame& game, const TrainRequest& request, TrainObserver& observer);

}  // namespace outback

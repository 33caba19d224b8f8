#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outback/nn/backend.hpp"
#include "outback/selfplay/any_game.hpp"
#include "outback/selfplay/training/counters.hpp"

namespace outback {

namespace cluster {
class Crew;
}

struct TrainRequest {
  std::filesystem::path folder;
  // Totals for the whole run. The first reached ends it; with neither, `data` is read once.
  std::optional<double> seconds{};
  std::optional<std::int64_t> games{};
  std::optional<std::filesystem::path> config{};
  std::vector<std::string> assignments{};       // key=value, which override the config
  std::optional<std::filesystem::path> from{};  // a model or a run, for a new run's first weights
  std::optional<std::filesystem::path> data{};  // shards to learn from, in place of self-play
  std::string device = "cpu";
  int threads = 1;
  cluster::Crew* crew = nullptr;  // the command line's, under mpirun
};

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

// Starts or resumes the run, and returns its totals once it is saved. An interrupt saves and
// returns too. Any failure leaves the last save good.
Counters train(const AnyGame& game, const TrainRequest& request, TrainObserver& observer);

}  // namespace outback

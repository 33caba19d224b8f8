#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outback/engine/base/observer.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/selfplay/training/counters.hpp"

namespace outback {

namespace cluster {
class Coordinator;
}  // namespace cluster

class OwnNetwork;

struct TrainRequest {
  std::filesystem::path folder;
  // Totals for the whole run. The first reached ends it; with neither, `data` is read once.
  std::optional<double> seconds{};
  std::optional<std::int64_t> games{};
  std::optional<std::filesystem::path> config{};
  std::vector<std::string> assignments{};       // key=value, which override the config
  std::optional<std::filesystem::path> from{};  // a model or a run, for a new run's first weights
  std::optional<std::filesystem::path> data{};  // games to learn from, in place of self-play
  std::string device = "cpu";
  int threads = 1;
  cluster::Coordinator* coordinator = nullptr;  // the command line's, under mpirun
  const std::atomic<bool>* stop = nullptr;      // another thread can end the run through this
  const OwnNetwork* network = nullptr;          // in place of the one that the settings describe
  // Bots that the settings may name, for a program that has some of its own.
  HostBots host_bots{};
  bool dry_run = false;  // for check_training(), which then starts no outside engine
};

// The loss has become too large to recover from.
class Divergence : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Starts or resumes the run, and returns its totals once it is saved. An interrupt or a stop
// saves and returns too. Any failure leaves the last save good.
Counters train(const AnyGame& game, const TrainRequest& request, Observer& observer);
Report training_report(const TrainRequest& request, const Counters& totals);

}  // namespace outback

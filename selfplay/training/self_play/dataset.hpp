#pragma once

#include <functional>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"
#include "outback/selfplay/training/self_play/batch.hpp"

namespace outback {

// What `outback selfplay` asks for.
struct DatasetRequest {
  std::filesystem::path folder;
  std::int64_t games = 0;           // that the folder should hold
  std::vector<BotConfig> partners;  // one for all seats, or a team's
  std::string opening = "random";   // or "none", or a file
  std::optional<std::filesystem::path> config{};
  std::vector<std::string> assignments{};  // key=value, which override the config
  int threads = 1;
  cluster::Coordinator* coordinator = nullptr;
};

// A folder of shards.
struct Dataset {
  std::int64_t games = 0;
  std::int64_t samples = 0;
  std::vector<std::string> files;
};

struct DatasetObserver {
  std::function<void(std::int64_t held, std::int64_t held_before)> progress;
  Warn warning;
};

// Plays the games that the folder lacks, as a training run would, and returns what it then holds.
// An interrupt saves and returns too.
Dataset write_dataset(const AnyGame& game, const DatasetRequest& request,
                      const DatasetObserver& observer);

}  // namespace outback

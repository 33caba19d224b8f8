#pragma once

#include <functional>

#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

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
  const std::atomic<bool>* stop = nullptr;  // another thread can end the work through this
};

// A folder of shards.
struct Dataset {
  std::int64_t games = 0;
  std::int64_t samples = 0;
  std::vector<std::string> files;
};

// Plays the games that the folder lacks, as a training run would, and returns what it then holds.
// An interrupt saves and returns too.
Dataset write_dataset(const AnyGame& game, const DatasetRequest& request, Observer& observer);

}  // namespace outback

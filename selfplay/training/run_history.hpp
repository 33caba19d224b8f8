#pragma once

#include <optional>
#include <vector>

#include "outback/selfplay/training/run_folder.hpp"

namespace outback {

// A network that a run has kept, and how much training it had had.
struct Stage {
  std::filesystem::path path;
  std::int64_t games;
  std::optional<double> seconds;
};

// Up to `count` of the run's networks, oldest first and ending with the latest, as evenly spaced
// in games as its checkpoints allow.
std::vector<Stage> evenly_spaced_stages(const RunFolder& run, std::int64_t count);

}  // namespace outback

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/nn/models/model.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {

// A network that a run has kept, and how much training it had had.
struct Stage {
  std::filesystem::path path;
  std::int64_t games;
  std::optional<double> seconds;
};

// Up to `count` of the run's networks, oldest first and ending with the latest, as evenly spaced
// in games as its checkpoints allow. Damaged files are skipped, and `warn` is told of each.
std::vector<Stage> evenly_spaced_stages(const RunFolder& run, std::int64_t count,
                                        const Signature& signature, const Warn& warn);

}  // namespace outback

#pragma once

#include <cstdint>

namespace outback {

// A run's totals, over all resumes.
struct Counters {
  double seconds = 0;
  std::int64_t games = 0;
  std::int64_t samples = 0;
  std::int64_t steps = 0;
  std::int64_t trained = 0;  // samples, counting each use
  double ladder_seconds = 0;
};

}  // namespace outback

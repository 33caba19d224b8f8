#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace outback {

inline constexpr int longest_plan = 250;
inline constexpr std::int64_t widest_beam = 10'000'000;

// Planning ends at the first of these that it reaches, or when its plan is proven to be optimal.
struct PlanLimits {
  std::optional<double> ms{};
  // Of the last beam. If that ends the search, the plan is the same on any number of threads.
  std::optional<std::int64_t> width{};
  // Another thread can end the search through this, and still gets the best plan so far.
  const std::atomic<bool>* stop = nullptr;
  std::size_t memory_bytes = std::size_t{256} << 20;
  std::uint64_t seed = 1;
};

}  // namespace outback

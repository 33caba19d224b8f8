#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "outback/engine/base/clock.hpp"
#include "outback/engine/base/interrupt.hpp"

namespace outback {

inline constexpr std::int64_t most_sims = 1'000'000'000;
inline constexpr int deepest_search = 64;
inline constexpr int most_megabytes = 65536;
inline constexpr double longest_ms = 86'400'000;

// How long a bot may think about one move. The first limit reached ends the search.
struct Budget {
  std::optional<std::int64_t> sims{};
  std::optional<int> depth{};
  std::optional<double> ms{};
  // Another thread can end the search through this.
  const std::atomic<bool>* stop = nullptr;
  // If given, a search adds its simulations or nodes to this as it goes, for another thread to
  // show.
  std::atomic<std::int64_t>* sims_so_far = nullptr;
  // Search even when there is only one move, to learn its value.
  bool analyse = false;
  // Whether a tree gives the solver a share of an analysis.
  bool seeks_proofs = true;
};

// Says when a search must end for a reason other than its count.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(const Budget& budget) : stop_(budget.stop) {
    if (!budget.ms) return;
    end_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                              std::chrono::duration<double, std::milli>(*budget.ms));
  }

  const std::atomic<bool>* stop() const { return stop_; }

  bool passed() const {
    return interrupt_requested.load(std::memory_order_relaxed) ||
           (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) ||
           (end_ && Clock::now() >= *end_);
  }

 private:
  const std::atomic<bool>* stop_ = nullptr;
  std::optional<Clock::time_point> end_;
};

}  // namespace outback

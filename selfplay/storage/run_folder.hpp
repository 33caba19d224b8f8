#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <map>
#include <numeric>
#include <string_view>

#include "outback/nn/models/safetensors.hpp"

namespace outback {

inline constexpr Format saved_run_format{"outback-resume", 2};

// Where a run keeps each thing.
struct RunFolder {
  std::filesystem::path root;

  std::filesystem::path config() const { return root / "config.toml"; }
  std::filesystem::path latest() const { return root / "model.safetensors"; }
  std::filesystem::path best() const { return root / "best.safetensors"; }
  std::filesystem::path metrics() const { return root / "metrics.jsonl"; }
  std::filesystem::path data() const { return root / "data"; }
  std::filesystem::path checkpoint_folder() const { return root / "checkpoints"; }
  std::filesystem::path state() const { return checkpoint_folder() / "resume.safetensors"; }
  std::filesystem::path unlearned() const { return checkpoint_folder() / "unlearned.safetensors"; }
  std::filesystem::path parent() const { return checkpoint_folder() / "parent.safetensors"; }
  std::filesystem::path checkpoint(std::int64_t games) const;

  // By the games played.
  std::map<std::int64_t, std::filesystem::path> checkpoints() const;

  // Deletes checkpoints down to `most`, so that those left are evenly spread over the run.
  void thin_checkpoints(std::size_t most) const;
  // Deletes the oldest shards beyond `bytes`, but none with games from `first_needed` on.
  void trim_data(std::uintmax_t bytes, std::int64_t first_needed) const;
  // Deletes what a killed run wrote after its last save, when it had played `games`.
  void discard_unsaved(std::int64_t games) const;
};

// Of checkpoints by their games, the one to drop so that the rest stay evenly spread. Odd multiples
// of their common step go first, then odd multiples of twice the step, and so on.
template <class Value>
auto least_needed_checkpoint(std::map<std::int64_t, Value>& checkpoints) {
  std::int64_t step = 0;
  for (const auto& [games, value] : checkpoints) step = std::gcd(step, games);
  return std::ranges::min_element(checkpoints, {}, [&](const auto& entry) {
    return std::countr_zero(static_cast<std::uint64_t>(entry.first / step));
  });
}

// One of a run's networks. The one that it names is its latest, unless the ladder has found that
// significantly weaker than its best. A run with no best gives its latest.
enum class RunNetwork : std::uint8_t { named, best, latest };

// A model file as it is, or a run folder's.
std::filesystem::path find_model(const std::filesystem::path& path,
                                 RunNetwork choice = RunNetwork::named);

// PREFIX000000001234.safetensors, and the folder's files of that form by number.
std::filesystem::path numbered_path(const std::filesystem::path& folder, std::string_view prefix,
                                    std::int64_t number);
std::map<std::int64_t, std::filesystem::path> list_numbered(const std::filesystem::path& folder,
                                                            std::string_view prefix);

}  // namespace outback

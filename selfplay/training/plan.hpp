#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/training/saved_run.hpp"

namespace outback {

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
};

// A request, checked against the game and against any run already in its folder.
struct TrainPlan {
  // The defaults, under the run's config.toml, under the request's config and assignments.
  TrainSettings settings;
  std::optional<SavedRun> saved{};
  std::vector<TrainSettings::Change> changes{};  // since the save
  std::optional<Model> first_model{};
  std::vector<std::string> openings{};
  GameSource source{};
  std::vector<std::string> warnings{};  // of whatever in the request has no effect

  // Writes nothing. Throws an InputError for whatever can be known to be wrong before the start.
  static TrainPlan make(const AnyGame& game, const TrainRequest& request);
};

}  // namespace outback

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/training/saved_run.hpp"
#include "outback/selfplay/training/train.hpp"

namespace outback {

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

// Makes every check that train() would, writes nothing, and returns the settings that it would use.
TrainPlan check_training(const AnyGame& game, const TrainRequest& request);

}  // namespace outback

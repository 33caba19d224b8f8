#pragma once

#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/saved_run.hpp"
#include "outback/selfplay/training/self_play/player.hpp"
#include "outback/selfplay/training/train.hpp"

namespace outback {

// A request, checked against the game and against any run already in its folder.
struct TrainPlan {
  // Its settings are the defaults, under the run's config.toml, under those of the request.
  SelfPlayPlan self_play;
  std::optional<SavedRun> saved{};
  std::vector<TrainSettings::Change> changes{};  // since the save
  std::optional<Model> first_model{};
  Model::Parent parent{};
  GameSource source{};
  RunInputs inputs{};
  std::vector<BotConfig> ladder_opponents{};
  std::vector<std::string> warnings{};  // of whatever in the request has no effect

  // Writes nothing. Throws an InputError for whatever can be known to be wrong before the start.
  static TrainPlan make(const AnyGame& game, const TrainRequest& request);
};

// Reads a config file, then each key=value. Returns the game that the file says it is for, if any.
std::optional<std::string> override_settings(const AnyGame& game,
                                             const std::optional<std::filesystem::path>& config,
                                             std::span<const std::string> assignments,
                                             TrainSettings& settings);

// Makes every check that train() would, writes nothing, and returns the plan that it would follow.
TrainPlan check_training(const AnyGame& game, const TrainRequest& request);

}  // namespace outback

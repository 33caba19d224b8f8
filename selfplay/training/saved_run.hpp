#pragma once

#include <filesystem>
#include <string>

#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/trainer.hpp"

namespace outback {

// Where a run's games come from.
struct GameSource {
  std::string data;             // a folder of shards, or empty for self-play
  std::int64_t first_game = 0;  // the games that the run had when it turned to this source
};

// What the bots and the files that a run names hold, by their setting, or by "data".
using RunInputs = std::map<std::string, Identity>;

// checkpoints/resume.safetensors. Writing it is what commits a save: shards go before it, and the
// model after.
struct SavedRun {
  static constexpr Format format = saved_run_format;

  Signature signature;
  std::string settings;  // as TOML
  Counters counters;
  Trainer::Progress progress;
  std::int64_t window_first_game = 0;
  GameSource source;
  LadderHistory ladder;
  Model::Parent parent;
  Tensors learner;
  RunInputs inputs{};

  void save(const std::filesystem::path& path) const;
  // Throws an InputError that names the file.
  static SavedRun load(const std::filesystem::path& path);
};

}  // namespace outback

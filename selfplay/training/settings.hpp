#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "outback/nn/backend.hpp"

namespace outback {

struct TargetSettings {
  double lambda = 0.8;
  double policy_memory = 0.8;
  double policy_share = 1;
};

// All that shapes a training run. settings.cpp gives each its meaning and its limits.
struct TrainSettings {
  std::int64_t seed = 1;
  Shape network;
  struct Search {
    int sims = 24;
    int candidates = 8;
    double noise = 1;
    double value_weight = 10;
    double exploration = 1;
  } search;
  struct Play {
    double from_start = 0;
    int random_moves = 0;
    std::string openings;
    int games_in_flight = 0;
  } play;
  TargetSettings targets;
  struct Optimiser {
    int batch = 256;
    double learning_rate = 0.03;
    int warmup_steps = 50;
    int decay_steps = 4000;
    double weight_decay = 0.008;
    int relax_steps = 0;
    double epsilon = 0.001;
    double clip_norm = 1;
    double policy_weight = 0.3;
    int average_steps = 4000;
    int publish_steps = 8;

    StepSettings at_step(std::int64_t step) const;
  } optimiser;
  struct Replay {
    int window = 200'000;
    double window_share = 0.05;
    double reuse = 3;
    int first_samples = 4000;
  } replay;
  struct Ladder {
    std::vector<std::string> opponents{"greedy"};
    int sims = 32;
    int games = 200;
    double seconds = 30;
    double share = 0.1;
  } ladder;
  struct Storage {
    double save_seconds = 60;
    double metrics_seconds = 10;
    int checkpoint_games = 2000;
    int checkpoints = 32;
    int data_mb = 1000;
  } storage;

  // The common defaults, with a game's own on top.
  explicit TrainSettings(std::string_view game_defaults = {});

  // These throw an InputError with the line, and for an unknown key the nearest one. A file that
  // says which game it is for must be for `game`, under any rules; `read` returns what it says.
  std::optional<std::string> read(std::string_view toml, std::string_view game);
  void set(std::string_view assignment);  // key=value
  // Refuses values that cannot go together.
  void check() const;

  // Every setting, with its meaning as a comment: the text of config.toml.
  std::string toml(std::string_view game_spec) const;

  struct Change {
    std::string key;
    std::string before;
    std::string after;
  };
  std::vector<Change> changes_since(const TrainSettings& earlier) const;

  int games_in_flight() const;
};

}  // namespace outback

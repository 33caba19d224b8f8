#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "outback/nn/backends/backend.hpp"
#include "outback/search/settings.hpp"
#include "outback/selfplay/games/game_data.hpp"

namespace outback {

// All that shapes a training run. settings.cpp gives each its meaning and its limits.
struct TrainSettings {
  std::int64_t seed = 1;
  Shape network;
  struct Search : SearchSettings {
    int sims = 24;
  } search;
  struct Play {
    double from_start = 0;
    int random_moves = 0;
    std::string openings;
    int games_in_flight = 0;  // 0 is `auto`
    std::vector<std::string> rules{};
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
    double parent_share = 1;
    int batch_scale = 0;  // 0 is `auto`
    float policy_in_trunk = 1;

    // For a batch `scale` times the size. `step` counts as if all had been of the usual size.
    // `inherited` steps, a parent's, count for all but the warm-up.
    StepSettings at_step(std::int64_t step, double inherited = 0, int scale = 1) const;
  } optimiser;
  struct Replay {
    int window = 200'000;
    double window_share = 0.05;
    double reuse = 3;
    int first_samples = 4000;
    double held_out = 0.05;
  } replay;
  struct Ladder {
    std::vector<std::string> opponents{"greedy"};
    int sims = 32;
    int games = 200;
    double seconds = 30;
    double share = 0.1;
    bool correct_luck = false;
  } ladder;
  struct Storage {
    double save_seconds = 60;
    double metrics_seconds = 10;
    int checkpoint_games = 2000;
    int checkpoints = 32;
    int data_mb = 1000;
  } storage;
  struct Seats {
    std::string against;
    std::string partner;
    double past_share = 0;
  } seats;
  struct LongSearch {
    int sims = 0;
    double share = 1;
    std::int64_t after = 5000;
    std::int64_t games_before = 0;

    // For the game with this number. 0 if it has no long searches.
    std::int64_t sims_in(std::int64_t game) const;
  } long_search;

  // The common defaults, with a game's own on top.
  explicit TrainSettings(std::string_view game_defaults = {}, bool hidden_game = false);

  // These throw an InputError with the line, and for an unknown key the nearest one. A file that
  // says which game it is for must be for `game`, under any rules; `read` returns what it says.
  std::optional<std::string> read(std::string_view toml, std::string_view game);
  void set(std::string_view assignment);  // key=value
  // A setting's value, as TOML. Throws an InputError for an unknown key.
  std::string text_of(std::string_view key) const;
  // Refuses values that cannot go together.
  void check() const;

  // Every setting, with its meaning as a comment: the text of config.toml.
  std::string toml(std::string_view game_spec, std::string_view parent = {}) const;

  struct Change {
    std::string key;
    std::string before;
    std::string after;
  };
  std::vector<Change> changes_since(const TrainSettings& earlier) const;
};

}  // namespace outback

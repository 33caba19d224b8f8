#pragma once

#include <array>
#include <map>

#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/training/saved_run.hpp"
#include "outback/selfplay/training/train.hpp"

namespace outback {

struct StudyRequest {
  static constexpr std::int64_t most_rating_games = 10'000'000;

  // What every run shares. Its folder and its threads are the whole study's, and its seed the
  // first.
  TrainRequest training;
  std::vector<std::string> varied{};  // each key=A,B,...
  // By name. Each is combined with every choice of those, in place of the built-in network.
  std::vector<std::pair<std::string, const OwnNetwork*>> networks{};
  int seeds = 3;
  // How the networks are rated.
  std::optional<std::string> bot{};   // a `net` with no path; otherwise as the ladder plays them
  std::int64_t rating_games = 1000;   // for each run's last network
  std::vector<std::string> versus{};  // fixed bots
  Scoring scoring = Scoring::raw;
};

// The shares of its training after which each run is rated.
inline constexpr std::array study_stages{0.125, 0.25, 0.5, 1.0};

// One combination of the varied settings.
struct Arm {
  std::vector<std::pair<std::string, std::string>> varied;  // keys, and values as TOML
  TrainSettings settings;                                   // all those in force
  RunInputs inputs{};
  const OwnNetwork* network = nullptr;  // if it has one, the first of those varied names it

  std::string label() const;
};

// A request, checked against the game and against any study already in its folder.
struct StudyPlan {
  static constexpr int most_runs = 120;

  struct Run {
    const Arm* arm;
    std::int64_t seed;
    TrainRequest request;

    std::string label() const;
    std::filesystem::path stage_model(std::size_t stage) const;
    // Throws an InputError that says what to do.
    Model load_stage(std::size_t stage, const AnyGame& game) const;
  };

  // Writes nothing. Throws an InputError for whatever can be known to be wrong before the start.
  StudyPlan(const AnyGame& game, const StudyRequest& request);
  StudyPlan(const StudyPlan&) = delete;
  StudyPlan& operator=(const StudyPlan&) = delete;
  ~StudyPlan() = default;

  TrainSettings shared;
  RunInputs shared_inputs;
  std::vector<Arm> arms;
  std::vector<Run> runs;  // every arm's first seed, then every arm's second, and so on
  std::string bot;
  std::string data;  // its path, or empty
};

// For any file system. Texts that differ give names that differ.
std::string safe_file_name(std::string_view text);

}  // namespace outback

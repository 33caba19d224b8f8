#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/match.hpp"
#include "outback/selfplay/training/run_folder.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// Judges a run by opponents that do not change, since its losses cannot show that it is getting
// weaker. It keeps best.safetensors, and has no effect on learning.
class Ladder {
 public:
  struct Rung {
    std::string opponent;
    std::int64_t games;
    double score;
    double score_error;
  };

  struct Round {
    std::vector<Rung> rungs;
    bool promoted = false;  // the latest network is now the best
    std::string warning;    // if it is significantly weaker than an earlier one
  };

  // For each fixed opponent, the highest score that any round has proved: its interval's low end.
  using Records = std::map<std::string, double>;

  // Throws an InputError if an opponent is not a bot for this game.
  Ladder(const AnyGame& game, const TrainSettings& settings, std::string device, int threads);

  // Takes about `seconds` at most.
  Round play(const RunFolder& folder, const Model& latest, double seconds, Records& records) const;

 private:
  Entrant entrant(std::string label, const Model& model) const;
  std::optional<Rung> play_rung(const Entrant& latest, const Entrant& opponent, std::uint64_t seed,
                                double seconds) const;

  const AnyGame& game_;
  const TrainSettings& settings_;
  std::string device_;
  int threads_;
  std::vector<Entrant> fixed_;
};

}  // namespace outback

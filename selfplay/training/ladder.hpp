#pragma once

#include <set>
#include <string>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/ladder_verdict.hpp"
#include "outback/selfplay/training/own_network.hpp"
#include "outback/selfplay/training/plan.hpp"

namespace outback {

// Judges a run by opponents that do not change, since its losses cannot show that it is getting
// weaker. It keeps best.safetensors, and has no effect on learning.
class Ladder {
 public:
  struct Limits {
    double seconds;  // about
    int threads = 1;
    const std::atomic<bool>* stop = nullptr;  // makes play() throw Interrupted
  };

  Ladder(const AnyGame& game, const TrainPlan& plan, std::string device,
         const OwnNetwork* own_network = nullptr);

  // A network that cannot be read is left out, with a warning.
  LadderRound play(const RunFolder& folder, const Model& latest, const Limits& limits,
                   LadderHistory& history, const Warn& warn);

 private:
  struct Opponent {
    Entrant entrant;
    Rung::Kind kind;
  };

  Entrant entrant(std::string label, const Model& model) const;
  std::vector<Opponent> opponents(const RunFolder& folder, std::int64_t games, const Warn& warn);
  Rung play_rung(const Entrant& latest, const Opponent& opponent, std::uint64_t seed,
                 const Limits& limits) const;

  const AnyGame& game_;
  const SelfPlayPlan& plan_;
  const TrainSettings& settings_;
  std::string device_;
  const OwnNetwork* own_network_;
  std::vector<Opponent> fixed_;
  std::set<std::filesystem::path> unreadable_;  // those that have been warned of
};

}  // namespace outback

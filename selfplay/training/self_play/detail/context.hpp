#pragma once

#include "outback/selfplay/games/any_game.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// What the searches of one self-play game share.
struct SelfPlayContext {
  // A bot that does not learn.
  struct FixedPlayer {
    AnyBot* bot = nullptr;
    Budget budget{};
  };

  const TrainSettings& settings;
  Rng rng{0};
  Rng rng_after_last_move{0};                  // where a saved game goes on from
  std::int64_t long_sims = 0;                  // for its long searches, if it has any
  std::array<FixedPlayer, max_seats> fixed{};  // by seat
};

}  // namespace outback

#pragma once

#include <deque>
#include <vector>

#include "outback/engine/random.hpp"
#include "outback/selfplay/game_data.hpp"

namespace outback {

// The latest games, whose samples are learned from.
class ReplayWindow {
 public:
  void add(GameData game);
  // Drops the oldest games, while this many samples would be left.
  void trim(std::int64_t samples);

  std::int64_t size() const { return static_cast<std::int64_t>(slots_.size()); }
  const std::deque<GameData>& games() const { return games_; }

  // Replaces `batch` with samples drawn uniformly, and returns their mean age in samples.
  double draw(int count, Rng& rng, Samples& batch) const;

 private:
  struct Slot {
    const Samples* game;
    int index;
  };

  std::deque<GameData> games_;
  std::deque<Slot> slots_;  // one for each sample, oldest first
};

}  // namespace outback

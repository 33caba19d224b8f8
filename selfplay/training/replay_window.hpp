#pragma once

#include <deque>
#include <vector>

#include "outback/engine/random.hpp"
#include "outback/selfplay/game_data.hpp"

namespace outback {

// The latest whole games that hold at least `capacity` samples.
class ReplayWindow {
 public:
  explicit ReplayWindow(std::int64_t capacity) : capacity_(capacity) {}

  void add(GameData game);

  std::int64_t size() const { return static_cast<std::int64_t>(slots_.size()); }
  const std::deque<GameData>& games() const { return games_; }

  // Replaces `batch` with samples drawn uniformly, and returns their mean age in samples.
  double draw(int count, Rng& rng, Samples& batch) const;

 private:
  struct Slot {
    const Samples* game;
    int index;
  };

  std::int64_t capacity_;
  std::deque<GameData> games_;
  std::deque<Slot> slots_;  // one for each sample, oldest first
};

}  // namespace outback

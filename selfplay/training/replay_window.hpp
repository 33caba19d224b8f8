#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "outback/nn/learning/learner.hpp"
#include "outback/selfplay/games/game_data.hpp"

namespace outback {

// The latest games, whose samples are learned from.
class ReplayWindow {
 public:
  struct Entry {
    std::int64_t number;                   // in the run
    std::shared_ptr<const GameData> data;  // shared with any save that is being written
  };

  // Returns the places that its samples take: one each, and one more for each of their repeats.
  std::int64_t add(Entry game);
  // Drops the oldest games, while this many samples would be left.
  void trim(std::int64_t samples);

  std::int64_t size() const { return size_; }
  const std::deque<Entry>& games() const { return games_; }

  // Replaces `batch` with samples from places drawn uniformly, and returns their mean age in
  // samples. They last until the next trim().
  double draw(int count, std::uint64_t seed, std::vector<SampleRef>& batch,
              const ParallelFor& parallel_for) const;

 private:
  std::int64_t places() const { return std::ssize(places_) - dropped_; }

  std::deque<Entry> games_;
  std::int64_t size_ = 0;          // in samples
  std::vector<SampleRef> places_;  // oldest first
  std::int64_t dropped_ = 0;       // of those. They are erased many at a time
};

}  // namespace outback

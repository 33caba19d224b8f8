#pragma once

// The facts about a board that its features are made from. A kangaroo's "rank" counts from its
// mob's hindmost, and a "gain" is a fall in its distance to the finish.

#include <algorithm>
#include <span>

#include "outback/engine/billabong/detail/movegen.hpp"

namespace outback::billabong::detail {

inline int walks_left(Spot spot) {
  // Distances from the line on which an opening's kangaroos stand are about this.
  constexpr int unplaced_distance = 20;
  return spot == unplaced ? unplaced_distance : distance[spot];
}

// Every kangaroo as a lane of bytes, so that the compiler compares one with all the rest at once.
class Gaps {
 public:
  static constexpr int count = 8;

  Gaps(const State& state, int players) {
    const int kangaroos = players * kangaroos_each;
    for (int i = 0; i < kangaroos; ++i) {
      const Spot spot = state.mobs[i / kangaroos_each][i % kangaroos_each];
      x_[i] = point_of(spot).x;
      y_[i] = point_of(spot).y;
      walks_[i] = spot < finished ? distance[spot] : off_board;
    }
    gaps_.fill(count);
    for (int other = 0; other < kangaroos; ++other) close_gaps(x_[other], y_[other], walks_[other]);
  }

  // How many squares away the closest kangaroo ahead is, less one.
  int ahead_of(Seat seat, int kangaroo) const {
    return std::max(gaps_[seat * kangaroos_each + kangaroo] - 1, 0);
  }

 private:
  using Lanes = std::array<std::uint8_t, 32>;
  static constexpr std::uint8_t off_board = 255;

  void close_gaps(std::uint8_t x, std::uint8_t y, std::uint8_t walks) {
    const auto apart = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
      return std::max(a, b) - std::min(a, b);
    };
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const std::uint8_t not_ahead = walks < walks_[i] ? 0 : 255;
      const std::uint8_t gap = std::max(apart(x_[i], x), apart(y_[i], y)) | not_ahead;
      gaps_[i] = std::min(gaps_[i], gap);
    }
  }

  Lanes x_{};
  Lanes y_{};
  Lanes walks_{};
  Lanes gaps_;
};

struct Side {
  std::array<int, kangaroos_each> walks;
  std::array<int, kangaroos_each> rank;
  std::array<int, kangaroos_each> by_rank;
  int total = 0;
  int median = 0;

  explicit Side(const Mob& mob) {
    for (int i = 0; i < kangaroos_each; ++i) total += walks[i] = walks_left(mob[i]);
    // The spot breaks ties, so that the order in which the mob is stored does not show.
    std::array<int, kangaroos_each> keys{};
    for (int i = 0; i < kangaroos_each; ++i) keys[i] = (walks[i] * 1024 + mob[i]) * 8 + i;
    for (int i = 0; i < kangaroos_each; ++i) {
      rank[i] = 0;
      for (const int key : keys) rank[i] += key > keys[i] ? 1 : 0;
      by_rank[rank[i]] = i;
    }
    median = walks[by_rank[kangaroos_each / 2]];
  }
};

// The move with which each of a mob's kangaroos would gain most.
class BestMoves {
 public:
  // Ordered by gain, and then from the hindmost kangaroo.
  struct Best {
    int bits;

    int gain() const { return bits >> 16; }
    int rank() const { return kangaroos_each - 1 - (bits >> 13 & 7); }
    Move move() const { return {static_cast<std::uint16_t>(bits & 0x1fff)}; }
  };

  BestMoves(const Side& side, const BestLandings& landings) {
    for (int i = 0; i < kangaroos_each; ++i) {
      const int gain = std::max(side.walks[i] - landings[i].distance(), 0);
      const int bits = gain << 16 | (kangaroos_each - 1 - side.rank[i]) << 13 |
                       Move::of(i, landings[i].spot()).bits;
      by_rank[side.rank[i]] = {bits};
      second.bits = std::max(second.bits, std::min(first.bits, bits));
      first.bits = std::max(first.bits, bits);
    }
  }

  std::array<Best, kangaroos_each> by_rank{};
  Best first{};
  Best second{};  // another kangaroo's
};

}  // namespace outback::billabong::detail

#pragma once

// What one more hop would gain, for every square at once. This ignores kangaroos that stand in the
// way, and so costs far less than looking at the position after each move.

#include <span>

#include "outback/nn/games/billabong/survey.hpp"

namespace outback::billabong::detail {

// Squares past the board's last stand for off it.
struct alignas(64) BySquare : std::array<std::uint8_t, lap> {
  int at_spot(Spot spot) const { return (*this)[spot < finished ? square_of(spot) : lap - 1]; }
};

// Each is a gain, by the square that the mover's kangaroo moves to or from.
struct HopGains {
  HopGains(const State& state, int players, Seat seat, std::span<const Move> moves);

  // As the last pivot of a jump: by the mover's other kangaroos, and by the next seat's.
  std::array<BySquare, kangaroos_each> own;
  BySquare rival;
  // By its own next hop from there.
  std::array<BySquare, kangaroos_each> onward;
};

}  // namespace outback::billabong::detail

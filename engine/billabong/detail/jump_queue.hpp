#pragma once

// Jumps, found one bitboard at a time. One queue for all the kangaroos keeps the processor working
// on several at once.

#include <bit>

#include "outback/engine/billabong/detail/pivots.hpp"
#include "outback/engine/billabong/detail/reach.hpp"

namespace outback::billabong::detail {

template <int Players>
class JumpQueue {
 public:
  static void find(const Pivots<Players>& pivots, const Spot* spots, int count, Reach& reach) {
    // Each front but a kangaroo's first holds a move of its own.
    std::array<Front, Players * max_moves> queue;
    Front* last = queue.data();
    for (int kangaroo = 0; kangaroo < count; ++kangaroo) {
      const Spot from = spots[kangaroo];
      const Point at = point_of(from);
      *last = {Bitboard{1} << bit_of(at), static_cast<std::uint8_t>(kangaroo), is_racing(from),
               static_cast<std::uint8_t>(parity_of(at)), static_cast<std::uint8_t>(skew_of(at))};
      last += from < finished;
      reach.same_lap[kangaroo] = reach.other_lap[kangaroo] = 0;
    }

    const bool can_cross = pivots.can_cross();
    for (const Front* next = queue.data(); next != last; ++next) {
      const Front front = *next;
      const auto land = [&](Bitboard squares, bool racing) {
        auto& on_lap =
            racing == is_racing(spots[front.kangaroo]) ? reach.same_lap : reach.other_lap;
        const Bitboard fresh = squares & ~on_lap[front.kangaroo];
        on_lap[front.kangaroo] |= squares;
        *last = {fresh, front.kangaroo, racing, front.parity, front.skew};
        last += fresh != 0;
      };
      Bitboard reversed = reverse(std::rotl(front.squares, front.skew));
      land(hop(pivots, pivots.along, front.parity, reversed), front.racing);
      if (!can_cross) continue;
      asm("" : "+r"(reversed));  // rotating again costs less than keeping every rotation
      const Bitboard across = hop(pivots, pivots.across, front.parity, reversed);
      if (across == 0) continue;
      land(across & ~left_half, false);
      if (front.racing) {
        reach.finishers |= unsigned{(across & left_half) != 0} << front.kangaroo;
      } else {
        land(across & left_half, true);
      }
    }
  }

 private:
  // Squares that one kangaroo has just reached, on one lap.
  struct Front {
    Bitboard squares;
    std::uint8_t kangaroo;
    bool racing;
    std::uint8_t parity;
    std::uint8_t skew;
  };

  static Bitboard hop(const Pivots<Players>& pivots, const auto& landings, int parity,
                      Bitboard reversed) {
    Bitboard to = 0;
    HWY_UNROLL(20)
    for (int i = 0; i < pivots.size; ++i) {
      to |= std::rotl(reversed, static_cast<int>(pivots.entries[i]->reflection)) &
            landings[i][parity];
    }
    return to;
  }
};

}  // namespace outback::billabong::detail

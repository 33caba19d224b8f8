#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "outback/engine/billabong/board.hpp"
#include "outback/engine/game.hpp"

namespace outback::billabong {

using Mob = std::array<Spot, kangaroos_each>;

inline int count_placed(const Mob& mob) {
  return kangaroos_each - static_cast<int>(std::ranges::count(mob, unplaced));
}

inline int count_unfinished(const Mob& mob) {
  return kangaroos_each - static_cast<int>(std::ranges::count(mob, finished));
}

struct State {
  std::array<Mob, max_seats> mobs;  // by colour, in no order; `unplaced` for colours not in play
  std::int32_t plies_left;          // race moves until the draw
  std::uint8_t to_place;            // placements until the race
  std::uint8_t turn;
  Result result;
};
static_assert(sizeof(State) == 48);

// Which of the mover's kangaroos ends where. A pass leaves one where it is.
struct Move {
  std::uint16_t bits;

  static constexpr int kangaroo_shift = 10;

  static constexpr Move of(int kangaroo, int to) {
    return {static_cast<std::uint16_t>(kangaroo << kangaroo_shift | to)};
  }
  constexpr int kangaroo() const { return bits >> kangaroo_shift; }
  constexpr Spot to() const { return bits & ((1 << kangaroo_shift) - 1); }
  constexpr bool operator==(const Move&) const = default;
};

// A hop moves an even number of columns and rows, so a jumper keeps to the 54 land squares of its
// parity. It can end on the 53 others on either lap, or finish, or take one of 8 walks.
inline constexpr int max_moves = kangaroos_each * (53 * 2 + 1 + 8);

using Moves = FixedVector<Move, max_moves + move_list_slack>;

}  // namespace outback::billabong

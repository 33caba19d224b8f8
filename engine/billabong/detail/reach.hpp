#pragma once

#include "outback/engine/billabong/detail/tables.hpp"
#include "outback/engine/billabong/state.hpp"

namespace outback::billabong::detail {

// Where the jumps of some kangaroos can end. Each bitboard is of its kangaroo's parity.
struct Reach {
  static constexpr int most = 24;  // every kangaroo, in whole vectors

  std::array<Bitboard, most> same_lap;
  std::array<Bitboard, most> other_lap;
  unsigned finishers = 0;  // a bit for each, since its ways to finish are all one move
};

}  // namespace outback::billabong::detail

#pragma once

#include <algorithm>

#include "outback/engine/jackaroo/board.hpp"
#include "outback/engine/jackaroo/rules.hpp"

namespace outback::jackaroo {

// What stops a piece on one board, answered with bit masks.
class Obstacles {
 public:
  Obstacles(const Rules& rules, const Board& board)
      : board_(board), own_pieces_block_(rules.own_pieces_block) {
    const auto fronts = [](Places cells) {
      return cells & (cells << 1 | cells >> (track_length - 1));
    };
    if (rules.pair == Rules::Pair::any) protected_ = fronts(board.occupied());
    for (Seat seat = 0; seat < seats; ++seat) {
      protected_ |= board[seat] & place_bit[base_of(seat)];
      if (rules.pair == Rules::Pair::same) protected_ |= fronts(board[seat] & track);
    }
  }

  Places protected_cells() const { return protected_; }

  bool can_enter(Seat seat) const {
    return count(board_[seat]) < pieces_each && !contains(protected_, base_of(seat));
  }

  // The most steps forward that a piece can take; it can take any fewer too.
  int reach(Seat seat, Place from, bool turns_off = true) const {
    return reach(seat, from, turns_off, own_pieces_block_);
  }
  int sweep_reach(Seat seat, Place from) const { return reach(seat, from, true, false); }

  bool can_go_back_four(Seat seat, Place from) const {
    const Place landing = around(from, -4);
    const unsigned own = own_pieces_block_ ? cells_from(board_[seat] & track, landing) : 0;
    return ((cells_from(protected_, landing) & 0b1111) | (own & 0b1110)) == 0;
  }

  static Place ahead(Seat seat, Place from, int steps, bool turns_off = true) {
    return routes[turns_off ? seat : seats][from][steps];
  }

 private:
  // Where some steps lead from a place, for each seat, and then for a piece that stays on the
  // track.
  static constexpr auto routes = [] {
    std::array<std::array<std::array<Place, 16>, home>, seats + 1> table{};
    for (Seat seat = 0; seat <= seats; ++seat) {
      for (Place from = 0; from < home; ++from) {
        Place at = from;
        for (Place& place : table[seat][from]) {
          place = at;
          const bool turns_off = seat < seats && at == gate_of(seat);
          at = turns_off      ? first_safe
               : on_track(at) ? around(at, 1)
                              : std::min<Place>(at + 1, home);
        }
      }
    }
    return table;
  }();

  // Up to 16, which is beyond any card.
  static constexpr auto gate_distances = [] {
    std::array<std::array<std::int16_t, home>, seats> table{};
    for (Seat seat = 0; seat < seats; ++seat) {
      for (Place from = 0; from < home; ++from) {
        table[seat][from] = static_cast<std::int16_t>(
            on_track(from) ? std::min(steps_to_gate(seat, from), 16) : first_safe - 1 - from);
      }
    }
    return table;
  }();

  // Bit n of `stops` forbids the nth step, and so every later one.
  int reach(Seat seat, Place from, bool turns_off, bool own_pieces_block) const {
    const unsigned safe_stops = safe_pattern(board_[seat]) | 1 << pieces_each;
    // From within the Safe zone, the gate is behind.
    const int to_gate = turns_off ? gate_distances[seat][from] : 16;
    const unsigned on_the_way = (2U << std::max(to_gate, 0)) - 2;
    unsigned stops = (cells_from(protected_, from) & on_the_way) |
                     (safe_stops << (to_gate + 1 + pieces_each) >> pieces_each & ~1U);
    if (own_pieces_block) stops |= (cells_from(board_[seat] & track, from) & on_the_way) << 1;
    return std::countr_zero(stops) - 1;
  }

  const Board& board_;
  Places protected_ = 0;
  bool own_pieces_block_;
};

}  // namespace outback::jackaroo

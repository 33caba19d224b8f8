#pragma once

// The facts about a position that its features are made from.

#include "outback/engine/jackaroo/detail/obstacles.hpp"
#include "outback/engine/jackaroo/state.hpp"

namespace outback::jackaroo::detail {

// A set of track cells, laid out so that the stretch around any one of them is a single shift away.
class Ring {
 public:
  // In a stretch, the cell n steps ahead is bit `centre + n`, for n from -16 to 15.
  static constexpr int centre = 16;

  Ring() = default;
  explicit Ring(Places cells) {
    const Places bits =
        cells >> (track_length - centre) | cells << centre | cells << (track_length + centre);
    for (int i = 0; i < 3; ++i) words_[i] = static_cast<std::uint64_t>(bits >> 32 * i);
  }

  unsigned near(Place cell) const { return static_cast<unsigned>(words_[cell / 32] >> cell % 32); }
  // Bit n is the cell n steps ahead.
  unsigned from(Place cell) const { return near(cell) >> centre; }

 private:
  std::array<std::uint64_t, 3> words_;  // each overlaps the next by half
};

// From a bit for each number of steps forward to a bit for each rank that takes just so many.
constexpr unsigned ranks_that_step(unsigned steps) {
  return (steps >> 1 & ((1U << king) - 1) & ~(1U << four | 1U << jack)) | (steps >> 11 & 1);
}

// The same, with a 7 that goes part of its way and leaves the rest to another piece.
constexpr unsigned ranks_that_reach(unsigned steps, bool can_split) {
  const bool splits = ((steps & 0b111'1110) != 0) & can_split;
  return ranks_that_step(steps) | unsigned{splits} << seven;
}

// Of a Ring's stretch: bit n of the result is the cell n steps behind its centre.
inline unsigned steps_behind(unsigned stretch) {
  static constexpr auto reversed = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned byte = 1; byte < table.size(); ++byte)
      table[byte] = table[byte / 2] >> 1 | (byte & 1) << 7;
    return table;
  }();
  return reversed[stretch >> 8 & 0xff] << 1 | reversed[stretch & 0xff] << 9;
}

// The rank that takes a piece back to a stretch's centre, as a bit, if there is such a piece.
constexpr unsigned four_from_ahead(unsigned stretch) {
  return (stretch >> (Ring::centre + 4) & 1) << four;
}

// Counts the cards that have any of a set of ranks.
class RankCounter {
 public:
  explicit RankCounter(Cards cards) : size_(cards.size()) {
    for (int digit = 0; digit < 3; ++digit)
      digits_[digit] = Cards{cards.counts >> digit & Cards::each_once}.rank_set();
  }

  int size() const { return size_; }
  int count(unsigned ranks_wanted) const {
    const auto with = [&](int digit) {
      return std::popcount(digits_[digit] & ranks_wanted) << digit;
    };
    return with(0) + with(1) + with(2);
  }

 private:
  std::array<unsigned, 3> digits_;  // the ranks whose count has each binary digit
  int size_;
};

struct Survey {
  Survey(const Rules& house_rules, const State& position, Seat seat)
      : rules(house_rules),
        state(position),
        board(position.board),
        obstacles(rules, board),
        protected_cells(obstacles.protected_cells()),
        unseen(position.unseen()),
        viewer(seat) {
    for (Seat each = 0; each < seats; ++each) {
      pieces[each] = Ring(board[each] & track);
      entry[each] = count(board[each]) < pieces_each ? base_of(each) : home;
    }
  }

  // A seat, counted from the viewer.
  int side_of(Seat seat) const { return (seat - viewer) & (seats - 1); }
  bool is_protected(Place cell) const { return (protected_cells.from(cell) & 1) != 0; }
  // A stretch, of the other team's pieces.
  unsigned opponents_near(Seat seat, Place cell) const {
    return pieces[seat ^ 1].near(cell) | pieces[seat ^ 3].near(cell);
  }
  // The ranks with which a seat could enter a piece on this cell.
  unsigned entering_ranks(Seat seat, Place cell) const {
    return (cell == entry[seat]) * (1U << ace | 1U << king);
  }
  int free_safe(Seat seat) const {
    return std::countr_zero(safe_pattern(board[seat]) | 1U << pieces_each);
  }

  const Rules& rules;
  const State& state;
  const Board& board;
  Obstacles obstacles;
  Ring protected_cells;
  RankCounter unseen;
  Seat viewer;
  std::array<Ring, seats> pieces;
  std::array<Place, seats> entry;  // its Base, or Home if it has no piece to enter
};

}  // namespace outback::jackaroo::detail

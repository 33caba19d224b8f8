#pragma once

// Connect Four bitboards: a byte for each column, bottom row lowest. The two spare bits above a
// column keep lines from wrapping into the next one.

#include <array>
#include <cstdint>

#include <hwy/highway.h>

namespace outback::connect4 {

inline constexpr int columns = 7;
inline constexpr int rows = 6;
inline constexpr int cells = columns * rows;

using Bitboard = std::uint64_t;

inline constexpr Bitboard bottom_row = 0x01010101010101;
inline constexpr Bitboard top_row = bottom_row << (rows - 1);
inline constexpr Bitboard all_cells = bottom_row * ((1 << rows) - 1);

// The shifts that step along a column, a row and the two diagonals.
inline constexpr std::array<int, 4> line_steps{1, 8, 7, 9};

constexpr Bitboard cell(int column, int row) { return Bitboard{1} << (8 * column + row); }

// The lowest empty cell of each column that has one.
constexpr Bitboard playable(Bitboard occupied) { return (occupied + bottom_row) & all_cells; }

constexpr Bitboard landing(Bitboard occupied, int column) {
  return (occupied + cell(column, 0)) & ~occupied;
}

inline bool has_four(Bitboard stones) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<Bitboard, line_steps.size()> tag;
  alignas(32) static constexpr std::array<Bitboard, 4> steps{line_steps[0], line_steps[1],
                                                             line_steps[2], line_steps[3]};
  const auto board = hn::Set(tag, stones);
  auto fours = hn::Zero(tag);
  for (std::size_t i = 0; i < steps.size(); i += hn::Lanes(tag)) {
    const auto step = hn::Load(tag, &steps[i]);
    const auto pairs = hn::And(board, hn::Shr(board, step));
    fours = hn::Or(fours, hn::And(pairs, hn::Shr(pairs, hn::Add(step, step))));
  }
  return !hn::AllBits0(tag, fours);
}

// The empty cells that would complete four.
constexpr Bitboard winning_cells(Bitboard stones, Bitboard occupied) {
  Bitboard completing = 0;
  for (const int step : line_steps) {
    const Bitboard after_two = stones << step & stones << 2 * step;
    const Bitboard before_two = stones >> step & stones >> 2 * step;
    completing |= after_two & (stones << 3 * step | stones >> step);
    completing |= before_two & (stones >> 3 * step | stones << step);
  }
  return completing & all_cells & ~occupied;
}

// The playable cells after which the rival cannot win at once.
constexpr Bitboard safe_cells(Bitboard rival, Bitboard occupied) {
  const Bitboard threatened = winning_cells(rival, occupied);
  const Bitboard urgent = threatened & playable(occupied);
  if ((urgent & (urgent - 1)) != 0) return 0;
  return (urgent != 0 ? urgent : playable(occupied)) & ~(threatened >> 1);
}

// The columns that are not full: a byte for each, in order from the lowest, then their count.
class OpenColumns {
 public:
  constexpr std::uint64_t bytes() const { return bytes_; }
  constexpr int count() const { return static_cast<int>(bytes_ >> 8 * columns); }

  constexpr void close(int column) {
    // The first zero byte of `differences` is the column's, and those above it move down.
    const std::uint64_t differences = bytes_ ^ bottom_row * column;
    const std::uint64_t zeros = (differences - bottom_row) & bottom_row << 7;
    const std::uint64_t below = ((zeros & -zeros) >> 7) - 1;
    constexpr std::uint64_t list = bottom_row * 0xff;
    bytes_ = (bytes_ & (below | ~list)) + ((bytes_ & list) >> 8 & ~below) - (list + 1);
  }

 private:
  std::uint64_t bytes_ = 0x07'06050403020100;
};

}  // namespace outback::connect4

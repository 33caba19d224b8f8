#pragma once

// Connect Four bitboards: a byte for each column, bottom row lowest. The two spare bits above a
// column keep lines from wrapping into the next one.

#include <array>
#include <cstdint>

namespace outback::connect4 {

inline constexpr int columns = 7;
inline constexpr int rows = 6;
inline constexpr int cells = columns * rows;

using Bitboard = std::uint64_t;

inline constexpr Bitboard bottom_row = 0x01010101010101;
inline constexpr Bitboard all_cells = bottom_row * ((1 << rows) - 1);

// The shifts that step along a column, a row and the two diagonals.
inline constexpr std::array<int, 4> line_steps{1, 8, 7, 9};

constexpr Bitboard cell(int column, int row) { return Bitboard{1} << (8 * column + row); }

// The lowest empty cell of each column that has one.
constexpr Bitboard playable(Bitboard occupied) { return (occupied + bottom_row) & all_cells; }

constexpr Bitboard landing(Bitboard occupied, int column) {
  return (occupied + cell(column, 0)) & ~occupied;
}

constexpr bool has_four(Bitboard stones) {
  Bitboard fours = 0;
  for (const int step : line_steps) {
    const Bitboard pairs = stones & (stones >> step);
    fours |= pairs & (pairs >> 2 * step);
  }
  return fours != 0;
}

struct OpenColumns {
  std::array<std::uint8_t, columns> list;
  std::uint8_t count;
};

// By the set of full columns.
inline constexpr auto open_columns_table = [] {
  std::array<OpenColumns, 1 << columns> table{};
  for (unsigned full = 0; full < table.size(); ++full) {
    for (std::uint8_t column = 0; column < columns; ++column) {
      if ((full >> column & 1) == 0) table[full].list[table[full].count++] = column;
    }
  }
  return table;
}();

constexpr const OpenColumns& open_columns(Bitboard occupied) {
  // The product gathers the top row's seven bits at the top of the word.
  constexpr Bitboard top_row = bottom_row << (rows - 1);
  return open_columns_table[((occupied & top_row) * 0x0010204081020400) >> (64 - columns)];
}

}  // namespace outback::connect4

// Two planes of 6 rows by 7 columns, the top row first: the viewer's stones, then the rival's.

#include <cstring>

#include "outback/nn/games/connect4/encoder.hpp"

namespace outback {
namespace {

using namespace connect4;

// A row's cells, from a bit for each column.
constexpr auto row_cells = [] {
  std::array<std::array<float, columns>, 1 << columns> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (int column = 0; column < columns; ++column)
      table[bits][column] = static_cast<float>(bits >> column & 1);
  }
  return table;
}();

// The multiplication gathers one bit from each byte into the top byte.
constexpr unsigned row_bits(Bitboard stones, int row) {
  return (stones >> row & bottom_row) * 0x0102040810204080 >> 56;
}

}  // namespace

DenseLayout Encoder<Connect4>::dense_layout(const Connect4& /*game*/) {
  return {{2, rows, columns}, columns};
}

void Encoder<Connect4>::observe(const Connect4& /*game*/, const Connect4::State& state, Seat viewer,
                                std::span<float> observation) {
  const Bitboard own = viewer == Connect4::turn(state) ? state.own : state.own ^ state.occupied;
  float* next = observation.data();
  for (const Bitboard stones : {own, own ^ state.occupied}) {
    for (int row = rows - 1; row >= 0; --row, next += columns)
      std::memcpy(next, row_cells[row_bits(stones, row)].data(), sizeof row_cells[0]);
  }
}

}  // namespace outback

#pragma once

// What the move generator looks up. pivots.hpp says how it works.

#include <array>
#include <cstdint>

#include "outback/engine/billabong/board.hpp"

namespace outback::billabong::detail {

// The squares of one parity, which is whether the column and the row are odd: a byte for each row.
using Bitboard = std::uint64_t;
inline constexpr int parities = 4;
// Where a forward crossing of the stream lands.
inline constexpr Bitboard left_half = 0x0f0f0f0f0f0f0f0f;

constexpr int parity_of(Point p) { return (p.y & 1) * 2 + (p.x & 1); }
constexpr int bit_of(Point p) { return (p.y >> 1) * 8 + (p.x >> 1); }
// What a jumper's parity takes off the rotation in each of its hops.
constexpr int skew_of(Point p) { return (p.y & 1) * 8 + (p.x & 1); }
// The square at bit 0 of a spot's bitboard.
constexpr int corner_of(Spot spot) { return spot & (columns | 1); }

// Which of a lap's bitboards holds a spot, counting on into the second lap's.
constexpr int bitboard_of(Spot spot) {
  return (is_racing(spot) ? parities : 0) + parity_of(point_of(spot));
}

constexpr Bitboard reverse(Bitboard bits) {
  bits = (bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4;
  bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
  bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
  return __builtin_bswap64(bits);
}

struct alignas(32) ByParity : std::array<Bitboard, parities> {};

// A square, as a pivot. Its landings are those that an otherwise empty board allows.
struct alignas(64) Pivot {
  ByParity along{};
  ByParity across{};    // the landings whose hop crosses the stream
  ByParity rotation{};  // from offsets to squares
  // `reflection` as a byte shuffle and a shift, for vectors that cannot rotate.
  ByParity row_shuffle{};
  ByParity column_shift{};
  Bitboard reflection{};  // the rotation that follows the reversal
  Bitboard parity{};
  std::int64_t wide{};  // see Tables::shadows
};

// A bit for each direction.
struct alignas(64) Walks {
  std::array<Spot, directions.size()> to{};
  std::array<std::uint16_t, directions.size()> landings{};  // the same, as a Landing's bits
  std::uint8_t on_board = 0;
  std::uint8_t finishing = 0;
  std::uint8_t bitboard = 0;  // bitboard_of() the spot
};

// How near the finish the squares of one bitboard are.
struct alignas(256) Nearness {
  // The squares whose distance lacks each of its bits, from the highest.
  std::array<Bitboard, 6> lacking_bit{};
  // A Landing's bits: first for no square, and then for each.
  std::array<std::uint16_t, 1 + 64> landings{};
};

struct Tables {
  Tables();

  // The landings around a pivot that another kangaroo rules out, as offsets that wrap around bit 0.
  // On a board twice as wide the difference of two squares gives both offsets, so a kangaroo's
  // shadow is `kangaroo.wide - pivot.wide` bytes from the middle one.
  static constexpr int no_offset = 2 * squares - columns - 1;
  std::array<ByParity, 2 * no_offset + 1> shadows{};
  // No offset has these bits of a last bitboard, so they say which neighbour the kangaroo is.
  static constexpr int first_neighbour_bit = 24;

  std::array<Pivot, squares> pivots{};
  std::array<Walks, spot_count> walks{};
  alignas(64) std::array<Spot, 64> from_corner{};  // a bit's square, less bit 0's
  std::array<Nearness, 2 * parities> nearness{};   // by bitboard_of()
};

extern const Tables tables;

}  // namespace outback::billabong::detail

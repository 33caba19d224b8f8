#pragma once

// Reflects each lane's bitboard in a pivot, which is a reversal and then a rotation. The reversal
// is the same for every pivot, so it is made once.

#include "outback/engine/billabong/detail/pivots.hpp"

namespace outback::billabong::detail {

template <class Tag>
class Reflection {
 public:
  explicit Reflection(hn::Vec<Tag> boards)
      : reversed_(rotates ? reverse_all(boards) : reverse_each_row(boards)) {}

  // Its eighth row, which is off the board, may be wrong.
  hn::Vec<Tag> in(const Pivot& pivot) const {
    if constexpr (rotates) {
      return hn::Rol(reversed_, hn::Set(tag, pivot.reflection));
    } else {
      const auto rows = hn::TableLookupBytes(reversed_, hn::Load(tag, pivot.row_shuffle.data()));
      return hn::Shr(rows, hn::Load(tag, pivot.column_shift.data()));
    }
  }

 private:
  static constexpr Tag tag{};
  // Only AVX-512 can rotate a lane. Elsewhere one shuffle reverses the rows and rotates
  // them a little too far, and a shift comes back.
  static constexpr bool rotates = hn::MaxLanes(tag) > parities;

  static constexpr hn::Repartition<std::uint8_t, Tag> bytes{};

  // Highway's own takes three steps to reverse the bytes.
  static hn::Vec<Tag> reverse_all(hn::Vec<Tag> boards) {
    const auto rows = hn::Xor(hn::And(hn::Iota(bytes, 0), hn::Set(bytes, 15)), hn::Set(bytes, 7));
    return hn::BitCast(tag,
                       hn::TableLookupBytes(hn::ReverseBits(hn::BitCast(bytes, boards)), rows));
  }

  static hn::Vec<Tag> reverse_each_row(hn::Vec<Tag> boards) {
    const auto reversed_nibbles =
        hn::Dup128VecFromValues(bytes, 0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15);
    const auto rows = hn::BitCast(bytes, boards);
    const auto low = hn::And(rows, hn::Set(bytes, 0x0f));
    return hn::BitCast(tag,
                       hn::Or(hn::TableLookupBytes(hn::ShiftLeft<4>(reversed_nibbles), low),
                              hn::TableLookupBytes(reversed_nibbles, hn::ShiftRight<4>(rows))));
  }

  hn::Vec<Tag> reversed_;
};

}  // namespace outback::billabong::detail

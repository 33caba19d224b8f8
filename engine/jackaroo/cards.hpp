#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace outback::jackaroo {

// One less than the card's face value.
using Rank = std::uint8_t;
inline constexpr int ranks = 13;
inline constexpr std::string_view rank_letters = "A23456789TJQK";
inline constexpr Rank ace = 0, four = 3, five = 4, seven = 6, ten = 9, jack = 10, king = 12;

inline constexpr int suits = 4;
inline constexpr int deck_size = ranks * suits;
inline constexpr int largest_hand = 5;

// A multiset of ranks: a count in each four bits.
struct Cards {
  std::uint64_t counts = 0;

  static constexpr std::uint64_t each_once = 0x1111111111111;
  static constexpr Cards deck() { return {suits * each_once}; }
  static constexpr Cards one(Rank rank) { return {std::uint64_t{1} << 4 * rank}; }

  constexpr int count(Rank rank) const { return static_cast<int>(counts >> 4 * rank & 15); }
  constexpr int size() const {
    constexpr std::uint64_t low = 0x0f0f0f0f0f0f0f0f;
    return static_cast<int>(((counts & low) + (counts >> 4 & low)) * 0x0101010101010101 >> 56);
  }

  constexpr Cards& operator+=(Cards other) { return counts += other.counts, *this; }
  constexpr Cards& operator-=(Cards other) { return counts -= other.counts, *this; }
  constexpr bool operator==(const Cards&) const = default;

  // A bit for each rank held.
  constexpr unsigned rank_set() const {
    auto bits = (counts | counts >> 1 | counts >> 2) & each_once;
    bits = (bits | bits >> 3) & 0x0303030303030303;
    bits = (bits | bits >> 6) & 0x000f000f000f000f;
    bits = (bits | bits >> 12) & 0x000000ff000000ff;
    return static_cast<unsigned>(bits | bits >> 24) & 0xffff;
  }

  // Calls visit(rank) once for each rank held, in rank order.
  template <class Visit>
  constexpr void for_each_rank(Visit visit) const {
    auto held = (counts | counts >> 1 | counts >> 2) & each_once;
    for (; held != 0; held &= held - 1) visit(static_cast<Rank>(std::countr_zero(held) / 4));
  }

  template <class Visit>
  constexpr void for_each_card(Visit visit) const {
    for_each_rank([&](Rank rank) {
      for (int copy = 0; copy < count(rank); ++copy) visit(rank);
    });
  }
};

}  // namespace outback::jackaroo

#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "outback/engine/game.hpp"

namespace outback::jackaroo {

inline constexpr int seats = 4;
inline constexpr int pieces_each = 4;
inline constexpr int track_length = 76;

// A track cell, or one of a seat's own places after them.
using Place = std::uint8_t;
inline constexpr Place first_safe = track_length;
inline constexpr Place home = first_safe + pieces_each;

constexpr bool on_track(int place) { return place < track_length; }
constexpr Seat partner_of(Seat seat) { return seat ^ 2; }
constexpr Seat seat_after(Seat seat) { return (seat + 1) % seats; }
constexpr Place base_of(Seat seat) { return static_cast<Place>(seat * track_length / seats); }

// The cell `steps` ahead, or behind if negative, by less than a lap.
constexpr Place around(int cell, int steps) {
  const int sum = cell + steps;
  if (sum < 0) return static_cast<Place>(sum + track_length);
  return static_cast<Place>(sum >= track_length ? sum - track_length : sum);
}

constexpr Place gate_of(Seat seat) { return around(base_of(seat), -2); }
constexpr int steps_to_gate(Seat seat, Place cell) { return around(gate_of(seat), -cell); }

// Cells past the seat's own Base. Safe places and Home keep their numbers.
constexpr int progress(Seat seat, Place place) {
  const int ahead = place - base_of(seat) * on_track(place);
  return ahead + track_length * (ahead < 0);  // no branch, which would be mispredicted
}

// A set of places, a bit for each. Home has none: it holds the pieces that are nowhere else.
using Places = Uint128;
inline constexpr Places track = (Places{1} << track_length) - 1;

inline constexpr auto place_bit = [] {
  std::array<Places, home + 1> bits{};
  for (int place = 0; place < home; ++place) bits[place] = Places{1} << place;
  return bits;
}();

constexpr bool contains(Places set, int place) { return (set & place_bit[place]) != 0; }
constexpr unsigned safe_pattern(Places set) { return static_cast<unsigned>(set >> first_safe); }
constexpr bool all_safe(Places set) { return safe_pattern(set) == (1 << pieces_each) - 1; }

constexpr int count(Places set) {
  return std::popcount(static_cast<std::uint64_t>(set)) +
         std::popcount(static_cast<std::uint64_t>(set >> 64));
}

constexpr Place lowest(Places set) {
  const auto low = static_cast<std::uint64_t>(set);
  const int high = 64 + std::countr_zero(static_cast<std::uint64_t>(set >> 64));
  return static_cast<Place>(low != 0 ? std::countr_zero(low) : high);
}

template <class Visit>
constexpr void for_each_place(Places set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(lowest(set));
}

// Bit n of the result is the cell n steps ahead of `cell`, for n up to 31.
constexpr unsigned cells_from(Places cells, Place cell) {
  return static_cast<unsigned>((cells | cells << track_length) >> cell);
}

// Where each seat's pieces are.
struct Board : std::array<Places, seats> {
  constexpr Places occupied() const { return (at(0) | at(1) | at(2) | at(3)) & track; }

  // The seat with a piece on this track cell. There must be one.
  constexpr Seat owner(Place cell) const {
    return contains(at(1) | at(3), cell) + 2 * contains(at(2) | at(3), cell);
  }

  // Once its own four are Safe, a seat plays its partner's.
  constexpr Seat played_by(Seat seat) const { return all_safe(at(seat)) ? partner_of(seat) : seat; }

  constexpr void send_home(Places cells) {
    for (Places& pieces : *this) pieces &= ~cells;
  }

  constexpr void move(Seat seat, Place from, Place to) {
    send_home(place_bit[to] & track);
    (*this)[seat] ^= place_bit[from] | place_bit[to];
  }
};

}  // namespace outback::jackaroo

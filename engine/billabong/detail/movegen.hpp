#pragma once

#include <span>

#include "outback/engine/billabong/state.hpp"

namespace outback::billabong {

// The seat that moves so many turns after `first`, within one round.
constexpr Seat seat_after(Seat first, int turns, int players) {
  return first + turns - (first + turns < players ? 0 : players);
}

// Appends every walk and jump that `seat` could make in the race, whoever's turn it is.
void add_race_moves(const State& state, int players, Seat seat, Moves& moves);

void add_placements(const State& state, int players, Moves& moves);

// Where a move ends. The lowest is the nearest to the finish, and of equals the highest spot.
struct Landing {
  static constexpr int spot_bits = 10;
  static constexpr int spot_mask = (1 << spot_bits) - 1;
  static constexpr std::uint16_t nowhere = 0xffff;  // further than any spot

  std::uint16_t bits = nowhere;

  static Landing on(Spot spot) {
    return {
        static_cast<std::uint16_t>(billabong::distance[spot] << spot_bits | (spot ^ spot_mask))};
  }
  int distance() const { return bits >> spot_bits; }
  Spot spot() const { return ~bits & spot_mask; }
  bool operator==(const Landing&) const = default;
};
using BestLandings = std::array<Landing, kangaroos_each>;

// The best of each kangaroo's race moves, for `best.size()` seats in turn from `first`. This is
// several times quicker than listing them.
void find_best_landings(const State& state, int players, Seat first, std::span<BestLandings> best);

namespace detail {
// By either method, so that any machine can test both.
void add_race_moves(const State& state, int players, Seat seat, Moves& moves, bool by_flood);
void find_best_landings(const State& state, int players, Seat first, std::span<BestLandings> best,
                        bool by_flood);
}  // namespace detail

}  // namespace outback::billabong

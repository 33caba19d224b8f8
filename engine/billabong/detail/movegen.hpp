#pragma once

#include "outback/engine/billabong/state.hpp"

namespace outback::billabong {

// Appends every walk and jump that `seat` could make in the race, whoever's turn it is.
void add_race_moves(const State& state, int players, Seat seat, Moves& moves);

void add_placements(const State& state, int players, Moves& moves);

namespace detail {
// By either method, so that any machine can test both.
void add_race_moves(const State& state, int players, Seat seat, Moves& moves, bool by_flood);
}  // namespace detail

}  // namespace outback::billabong

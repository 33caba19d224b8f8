#pragma once

// What the solver is told of a race of two players. GuidedGame has the contracts.

#include <span>

#include "outback/engine/billabong/state.hpp"

namespace outback::billabong {

WinBounds win_bounds(const State& state, WinQuestion question);
int order_for_solver(const State& state, WinQuestion question, Moves& moves, std::span<int> order);

}  // namespace outback::billabong

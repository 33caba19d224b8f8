#pragma once

// Plans, as the command line, Python and the page ask for them.

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback {

// Throws an InputError that says why, unless `facts.can_plan`.
void require_plannable(const AnyGame::Facts& facts);

// The fewest moves that can be found for the mover to finish in, if the others stand still. Throws
// an InputError if the game or the position cannot be planned, or if no plan is found.
RacePlan plan_race(const AnyGame& game, const AnyEpisode& episode, const PlanLimits& limits,
                   int threads);

// The keys `moves`, `length`, `optimal` and `positions`.
Json plan_json(const RacePlan& plan);

}  // namespace outback

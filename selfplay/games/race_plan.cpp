#include "outback/selfplay/games/race_plan.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/worker_pool.hpp"

namespace outback {

void require_plannable(const AnyGame::Facts& facts) {
  if (facts.can_plan) return;
  refuse("{} cannot be planned: {}", facts.name,
         facts.hidden ? "its moves depend on hidden cards and on deals to come"
                      : "it is not a race that one player can run while the others stand still");
}

RacePlan plan_race(const AnyGame& game, const AnyEpisode& episode, const PlanLimits& limits,
                   int threads) {
  require_plannable(game.facts());
  episode.require_decision();
  WorkerPool pool(threads);
  pool.start();
  return game.plan(episode, limits, pool.as_parallel_for());
}

Json plan_json(const RacePlan& plan) {
  return {{"moves", plan.moves},
          {"length", plan.moves.size()},
          {"optimal", plan.optimal},
          {"positions", plan.positions}};
}

}  // namespace outback

#include "outback/search/plan/planner.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "outback/engine/base/worker_pool.hpp"
#include "support/endings.hpp"

namespace outback::test {
namespace {

auto plan_for(const Billabong& game, const Billabong::State& state, const PlanLimits& limits,
              const ParallelFor& parallel = serial_for) {
  return find_plan<Billabong>(game.solitaire(state), limits, parallel);
}

Billabong::State moved_alone(const Billabong& game, Billabong::State state, Billabong::Move move) {
  const Seat mover = state.turn;
  game.play(state, move);
  Billabong::set_turn(state, mover);
  return state;
}

// Plain breadth-first search, by the game's own rules.
int fewest_moves_alone(const Billabong& game, const Billabong::State& start) {
  std::unordered_set<std::uint64_t> seen;
  MoveList<Billabong> moves;
  std::vector front{start};
  for (int length = 1; !front.empty(); ++length) {
    for (const auto& state : std::exchange(front, {})) {
      game.legal_moves(state, moves);
      for (const auto move : moves) {
        const auto next = moved_alone(game, state, move);
        if (is_over(game, next)) return length;
        if (seen.insert(game.key(next)).second) front.push_back(next);
      }
    }
  }
  return -1;
}

bool finishes_by(const Billabong& game, Billabong::State state,
                 const std::vector<Billabong::Move>& plan) {
  for (const auto move : plan) {
    if (std::ranges::count(Billabong::reference_moves(state), move) == 0) return false;
    state = moved_alone(game, state, move);
  }
  return state.result == static_cast<Result>(state.turn);
}

TEST(Planner, AgreesWithExhaustiveSearch) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Rng rng(seed);
    const auto game = game_with<Billabong>(formatted("players={}", 2 + rng.below(3)));
    auto state = crowded_ending(game, {1 + rng.below(2), 1 + rng.below(2), 2, 1}, rng);
    Billabong::set_turn(state, rng.below(game.seats()));
    RC_LOG() << game.position_text(state);
    const int fewest = fewest_moves_alone(game, state);

    const auto full = plan_for(game, state, {});
    RC_ASSERT(full.optimal && finishes_by(game, state, full.moves));
    RC_ASSERT(std::ssize(full.moves) == fewest);
    const auto narrow = plan_for(game, state, {.width = 1 + rng.below(30)});
    RC_ASSERT(finishes_by(game, state, narrow.moves));
    RC_ASSERT(!narrow.optimal || std::ssize(narrow.moves) == fewest);
  }));
}

TEST(Planner, AWiderBeamFindsShorterPlans) {
  const auto game = game_with<Billabong>();
  std::size_t narrow = 0;
  std::size_t wide = 0;
  constexpr int openings = 20;
  for (int seed = 0; seed < openings; ++seed) {
    Rng rng(seed);
    const auto state = game.opening(rng);
    const auto plan = plan_for(game, state, {.width = 300});
    EXPECT_TRUE(finishes_by(game, state, plan.moves));
    EXPECT_FALSE(plan.optimal);
    wide += plan.moves.size();
    narrow += plan_for(game, state, {.width = 4}).moves.size();
  }
  EXPECT_LT(wide, 16 * openings);
  EXPECT_LT(wide + 2 * openings, narrow);
}

TEST(Planner, ThreadsDoNotChangeThePlan) {
  const auto game = game_with<Billabong>();
  Rng rng(1);
  const auto state = game.opening(rng);
  WorkerPool pool(3);
  pool.start();
  EXPECT_EQ(plan_for(game, state, {.width = 2000}, pool.as_parallel_for()).moves,
            plan_for(game, state, {.width = 2000}).moves);
}

TEST(Planner, GivesAPlanHoweverSoonItIsStoppedOrLittleMemoryItHas) {
  const auto game = game_with<Billabong>();
  Rng rng(2);
  const auto state = game.opening(rng);
  const std::atomic<bool> stop = true;
  for (const PlanLimits& limits :
       {PlanLimits{.stop = &stop}, {.width = widest_beam, .memory_bytes = 100'000}}) {
    const auto plan = plan_for(game, state, limits);
    EXPECT_TRUE(finishes_by(game, state, plan.moves));
    EXPECT_FALSE(plan.optimal);
  }
}

TEST(Planner, SaysWhenThereIsNoWayHome) {
  const auto game = game_with<Billabong>("players=3");
  const auto walled_in = game.parse_position("rgb race r R1,1 G2,1 G1,2 G2,2 B3,1 B1,3 B3,3");
  EXPECT_THAT(refusal([&] { plan_for(game, walled_in, {}); }), testing::HasSubstr("cannot finish"));
}

}  // namespace
}  // namespace outback::test

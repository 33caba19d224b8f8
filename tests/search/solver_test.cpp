#include "outback/search/solver/solver.hpp"

#include <numeric>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "../examples/kalah/kalah.hpp"
#include "outback/engine/playout.hpp"
#include "support/endings.hpp"

namespace outback::test {
namespace {

// Plain exhaustive search: no table, no bounds and no order.
template <Game G>
bool forces_win(const G& game, const typename G::State& state, Seat attacker, int plies) {
  if (is_over(game, state) || plies == 0) return game.result(state) == attacker;
  MoveList<G> moves;
  game.legal_moves(state, moves);
  const auto wins = [&](auto move) {
    return forces_win(game, after(game, state, move), attacker, plies - 1);
  };
  return game.turn(state) == attacker ? std::ranges::any_of(moves, wins)
                                      : std::ranges::all_of(moves, wins);
}

// Whether a position, `played` plies below the root, bears out the proof. The game must be over
// within `longest` plies of the root.
template <Game G>
bool bears_out(const G& game, const typename G::State& state, int played, Seat mover,
               const Proven& proven, int longest) {
  const Result winner = result_of(proven, mover);
  if (winner == drawn) {
    return !forces_win(game, state, 0, longest - played) &&
           !forces_win(game, state, 1, longest - played);
  }
  const int left = proven.plies - played;
  return forces_win(game, state, winner, left) &&
         (left == 0 || !forces_win(game, state, winner, left - 1));
}

template <Game G>
void check_solution(const G& game, const typename G::State& state, int longest,
                    std::size_t memory_bytes = default_solver_bytes) {
  SolverBot<G> solver(game, memory_bytes);
  const auto decision = decide(solver, game, state, {.analyse = true});
  const Seat mover = game.turn(state);
  RC_LOG() << game.position_text(state);
  RC_ASSERT(decision.proven.has_value());
  RC_ASSERT(bears_out(game, state, 0, mover, *decision.proven, longest));

  const auto candidates = solver.candidates();
  RC_ASSERT(candidates[0].move == decision.move && candidates[0].proven == decision.proven);
  for (const auto& each : candidates) {
    if (each.proven)
      RC_ASSERT(bears_out(game, after(game, state, each.move), 1, mover, *each.proven, longest));
  }
  if (CappedGame<G> && decision.proven->outcome == Proven::Outcome::draw) return;
  auto end = state;
  for (const auto move : candidates[0].line) game.play(end, move);
  RC_ASSERT(std::ssize(candidates[0].line) == decision.proven->plies);
  RC_ASSERT(game.result(end) == result_of(*decision.proven, mover));
}

// Random play that never ends the game, for as long as it can and `goes_on`.
template <Game G>
typename G::State late_position(const G& game, Rng& rng, auto goes_on) {
  auto state = game.start(rng);
  for (MoveList<G> moves; goes_on(state);) {
    game.legal_moves(state, moves);
    rng.shuffle(moves);
    const auto* move = std::ranges::find_if(
        moves, [&](auto each) { return !is_over(game, after(game, state, each)); });
    state = move != moves.end() ? after(game, state, *move) : game.start(rng);
  }
  return state;
}

TEST(Solver, AgreesWithExhaustiveSearchInConnectFour) {
  const auto game = game_with<Connect4>();
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    Rng rng(seed);
    // Greedy play blocks, so that few positions are won at once.
    Connect4::State state;
    for (MoveList<Connect4> moves; state.plies < 28 || is_over(game, state);) {
      if (is_over(game, state)) state = {};
      Connect4::legal_moves(state, moves);
      Connect4::play(state, greedy_move(game, state, moves, rng));
    }
    check_solution(game, state, connect4::cells - state.plies);
  }));
}

TEST(Solver, AgreesWithExhaustiveSearchInBillabongUpToItsCap) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Rng rng(seed);
    const auto game = game_with<Billabong>(formatted("max-turns={}", 2 + rng.below(2)));
    const auto state = crowded_ending(game, {1 + rng.below(3), 1 + rng.below(3)}, rng);
    // Half of the time, the table is too small to grow.
    check_solution(game, state, state.plies_left, rng.below(2) * default_solver_bytes);
  }));
}

// Kalah gives the solver no help, and a seat may move twice running.
TEST(Solver, AgreesWithExhaustiveSearchInAGameThatItDoesNotKnow) {
  const auto game = game_with<Kalah>();
  static_assert(!GuidedGame<Kalah>);
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    Rng rng(seed);
    const auto has_many_seeds = [](const Kalah::State& state) {
      int seeds = 0;
      for (const auto& side : state.sides) seeds += std::reduce(side.begin(), side.end() - 1, 0);
      return seeds > 6;
    };
    check_solution(game, late_position(game, rng, has_many_seeds), 100);
  }));
}

TEST(Solver, IsGivenTrueBoundsByBillabong) {
  const auto game = game_with<Billabong>();
  int sure_wins = 0;
  for (int seed = 0; seed < 3000; ++seed) {
    Rng rng(seed);
    const auto state = crowded_ending(game, {1 + rng.below(3), 1 + rng.below(3)}, rng);
    const WinQuestion question{rng.below(2), 1 + rng.below(5)};
    const auto [at_least, at_most] = Billabong::win_bounds(state, question);
    if (at_least <= question.plies && at_most > question.plies) continue;
    sure_wins += at_most <= question.plies ? 1 : 0;
    const int plies = std::min(at_most, question.plies);
    ASSERT_EQ(forces_win(game, state, question.attacker, plies), at_most <= question.plies)
        << game.position_text(state) << ": seat " << question.attacker << " in " << plies;
  }
  EXPECT_GT(sure_wins, 100);
}

TEST(Solver, ProvesAStandOffToBeADraw) {
  const auto game = game_with<Billabong>();
  SolverBot solver(game);
  Episode episode(game, game.parse_position(stand_off));
  Rng rng(1);
  for (int ply = 0; ply < 60; ++ply) {
    const auto decision = solver.decide(episode.view(), {.sims = 20'000}, rng);
    ASSERT_EQ(decision.proven, (Proven{Proven::Outcome::draw, 400 - ply}));
    episode.play(decision.move);
  }
}

TEST(Solver, TakesNoLongWinForAStandOff) {
  const auto game = game_with<Billabong>();
  SolverBot solver(game);
  const auto race = game.parse_position("rg race r R15,12 G1,1");
  EXPECT_EQ(decide(solver, game, race, {}).proven, (Proven{Proven::Outcome::win, 13}));

  // However little it looks ahead, the set that it builds must be closed.
  detail::WinSearch search(game, {}, default_solver_bytes);
  for (const int plies : {1, 2, 4})
    EXPECT_FALSE(detail::StandOff(game, search, 0, plies, 1'000'000).holds(race)) << plies;
}

TEST(Solver, WithoutAProofPlaysAMoveThatItHasNotRefuted) {
  const auto game = game_with<Connect4>();
  SolverBot solver(game);
  for (int seed = 0; seed < 10; ++seed) {
    // Only a stone beside Red's pair stops it from becoming an open three.
    const auto decision =
        decide(solver, game, Connect4::parse_position("334"), {.sims = 2000}, seed);
    EXPECT_TRUE(decision.move == 1 || decision.move == 4) << int{decision.move};
    EXPECT_FALSE(decision.proven || decision.values);
    EXPECT_EQ(decision.sims, 2000);
  }
}

}  // namespace
}  // namespace outback::test

#pragma once

#include <cstdint>
#include <limits>

#include "outback/engine/game.hpp"

namespace outback {

// The move with the highest greedy score, ties broken at random.
template <Game G>
typename G::Move greedy_move(const G& game, const typename G::State& state,
                             const MoveList<G>& moves, Rng& rng) {
  // Branch-free, since which moves are best is unpredictable.
  MoveList<G> ties;
  int count = 0;
  int best = std::numeric_limits<int>::min();
  for (const auto move : moves) {
    const int score = game.greedy_score(state, move);
    count &= -int{score <= best};
    ties[count] = move;
    count += int{score >= best};
    best = std::max(best, score);
  }
  return ties[rng.below(count)];
}

struct Playout {
  Result result;
  int plies;
};

// Plays to the end, listing every legal move at each turn.
template <Game G>
[[gnu::flatten]] Playout play_out(const G& game, const typename G::State& start, Rng& source) {
  // Local copies can stay in registers.
  auto state = start;
  Rng rng(source.next());
  MoveList<G> moves;
  int plies = 0;
  for (; !is_over(game, state); ++plies) {
    if constexpr (HiddenGame<G>) {
      if (game.awaits_deal(state)) game.deal(state, rng);
    }
    game.legal_moves(state, moves);
    if constexpr (GreedyPlayoutGame<G>) {
      game.play(state, greedy_move(game, state, moves, rng));
    } else {
      game.play(state, rng.pick(moves));
    }
  }
  return {game.result(state), plies};
}

}  // namespace outback

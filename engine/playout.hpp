#pragma once

#include <cstdint>
#include <limits>

#include "outback/engine/game.hpp"

namespace outback {

// The move with the highest greedy score, ties broken at random.
template <Game G>
typename G::Move greedy_move(const G& game, const typename G::State& state,
                             const MoveList<G>& moves, Rng& rng) {
  FixedVector<int, G::max_moves> scores;
  int best = std::numeric_limits<int>::min();
  for (int i = 0; i < moves.size(); ++i) {
    scores[i] = game.greedy_score(state, moves[i]);
    best = std::max(best, scores[i]);
  }
  // Branch-free: which moves tie is unpredictable.
  MoveList<G> ties;
  for (int i = 0; i < moves.size(); ++i) {
    *ties.end() = moves[i];
    ties.grow(scores[i] == best);
  }
  return rng.pick(ties);
}

struct Playout {
  Result result;
  int plies;
};

// Plays to the end, listing every legal move at each turn.
template <Game G>
Playout play_out(const G& game, typename G::State state, Rng& rng) {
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

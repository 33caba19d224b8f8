#pragma once

#include "outback/engine/playout.hpp"
#include "outback/search/bot.hpp"

namespace outback {

template <Game G>
class RandomBot final : public Bot<G> {
 public:
  explicit RandomBot(G game) : game_(std::move(game)) {}

  Decision<typename G::Move> decide(const View<G>& view, const Budget& /*budget*/,
                                    Rng& rng) override {
    MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    return {rng.pick(moves)};
  }

 private:
  G game_;
};

// A yardstick: its play must never change.
template <Game G>
class GreedyBot final : public Bot<G> {
 public:
  explicit GreedyBot(G game) : game_(std::move(game)) {}

  Decision<typename G::Move> decide(const View<G>& view, const Budget& /*budget*/,
                                    Rng& rng) override {
    MoveList<G> moves;
    view.fresh_moves(game_, moves);
    return {greedy_move(game_, view.now(), moves, rng)};
  }

 private:
  G game_;
};

}  // namespace outback

#pragma once

#include <gmock/gmock.h>

#include "outback/engine/playout.hpp"
#include "outback/nn/net_evaluator.hpp"
#include "outback/nn/untrained.hpp"
#include "outback/tools/games.hpp"
#include "support/games.hpp"

namespace outback::test {

// No tensor is left at zero, so that a mistake in any of them shows.
inline Model random_model(const Signature& signature, const Shape& shape) {
  Model model = untrained_model(signature, shape, 1);
  Rng rng(2);
  for (auto& [name, tensor] : model.weights) {
    std::vector<float> values(tensor.values<float>().size());
    for (float& value : values) value = 0.4F * (rng.uniform() - 0.5F);
    tensor = Tensor::of<float>(values, tensor.shape);
  }
  return model;
}

template <LearnableGame G>
std::vector<Query> queries_from_a_game(const G& game) {
  std::vector<Query> queries;
  Rng rng(3);
  MoveList<G> moves;
  for (Episode episode(game, game.start(rng));
       !is_over(game, episode.state()) && queries.size() < 40;) {
    episode.deal_if_due(1);
    game.legal_moves(episode.state(), moves);
    const bool with_moves = queries.size() % 5 != 0;
    const bool thorough = queries.size() % 2 == 0;
    encode(game, episode.state(), game.turn(episode.state()),
           std::span(moves).first(with_moves ? moves.size() : 0), queries.emplace_back(), thorough);
    episode.play(greedy_move(game, episode.state(), moves, rng));
  }
  return queries;
}

inline void expect_same(const std::vector<Query>& a, const std::vector<Query>& b) {
  using testing::FloatNear;
  using testing::Pointwise;
  for (std::size_t i = 0; i < a.size(); ++i) {
    EXPECT_THAT(a[i].team_logits, Pointwise(FloatNear(1e-3F), b[i].team_logits));
    EXPECT_THAT(a[i].move_logits, Pointwise(FloatNear(1e-3F), b[i].move_logits));
  }
}

inline const std::array sparse_shapes{Shape(),
                                      Shape{.width = 96, .value_width = 80, .policy_width = 32},
                                      Shape{.architecture = "squared", .width = 160}};

}  // namespace outback::test

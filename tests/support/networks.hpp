#pragma once

#include <gmock/gmock.h>

#include "outback/engine/playout.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/nn/inference/net_evaluator.hpp"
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

// From one batch.
inline std::vector<Answer> answers_of(const Network& network, const std::vector<Query>& queries) {
  std::deque<Question> stored;
  std::vector<Question*> questions;
  questions.reserve(queries.size());
  for (const Query& query : queries) questions.push_back(&stored.emplace_back(Question{query}));
  network.evaluate(questions);
  std::vector<Answer> answers(queries.size());
  std::ranges::transform(stored, answers.begin(), &Question::answer);
  return answers;
}

inline void expect_same(const std::vector<Answer>& a, const std::vector<Answer>& b) {
  using testing::FloatNear;
  using testing::Pointwise;
  ASSERT_EQ(a.size(), b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    EXPECT_THAT(a[i].values, Pointwise(FloatNear(5e-4F), b[i].values));
    EXPECT_THAT(a[i].logits, Pointwise(FloatNear(1e-3F), b[i].logits));
  }
}

inline const std::array sparse_shapes{Shape(),
                                      Shape{.width = 96, .value_width = 80, .policy_width = 32},
                                      Shape{.architecture = "squared", .width = 160}};

}  // namespace outback::test

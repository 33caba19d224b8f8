#pragma once

#include <memory>

#include "outback/nn/detail/evaluation_cache.hpp"
#include "outback/nn/features.hpp"
#include "outback/nn/network.hpp"
#include "outback/search/detail/softmax.hpp"
#include "outback/search/evaluator.hpp"

namespace outback {

template <LearnableGame G>
void encode(const G& game, const Leaf<G>& leaf, Query& query) {
  encode(game, leaf.state, leaf.viewer, leaf.moves, query, leaf.is_root);
}

// What a query that a network has answered says about its leaf.
template <LearnableGame G>
Evaluation decode(const G& game, Seat viewer, const Query& query) {
  const int teams = game.teams();
  std::array<float, max_seats> scores{};
  softmax(std::span(query.team_logits).first(teams), std::span(scores).first(teams));
  Evaluation evaluation{.logits = query.move_logits};
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    evaluation.values[seat] = 2 * scores[team_slot(seat, viewer, teams)] - 1;
  }
  return evaluation;
}

// Asks a network about one leaf at a time.
template <LearnableGame G>
class NetEvaluator {
 public:
  NetEvaluator(const G& game, std::shared_ptr<const Network> network)
      : game_(game), network_(std::move(network)) {}

  Evaluation evaluate(const Leaf<G>& leaf, Rng& /*rng*/) {
    if (const auto known = cache_.find(game_, leaf)) return *known;
    encode(game_, leaf, query_);
    network_->evaluate({&query_, 1});
    const Evaluation evaluation = decode(game_, leaf.viewer, query_);
    cache_.keep(evaluation);
    return evaluation;
  }

 private:
  G game_;
  std::shared_ptr<const Network> network_;
  Query query_;
  EvaluationCache<G> cache_;
};

}  // namespace outback

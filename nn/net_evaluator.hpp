#pragma once

#include <memory>

#include "outback/nn/detail/evaluation_cache.hpp"
#include "outback/nn/features.hpp"
#include "outback/nn/network.hpp"
#include "outback/search/evaluator.hpp"
#include "outback/search/softmax.hpp"

namespace outback {

template <LearnableGame G>
void encode(const G& game, const Leaf<G>& leaf, Query& query) {
  encode(game, leaf.state, leaf.viewer, leaf.moves, query, leaf.is_thorough());
  query.wants_values = leaf.wants_values || !HiddenGame<G>;  // the cache keeps whole answers
}

// What a query that a network has answered says about its leaf.
template <LearnableGame G>
Evaluation decode(const G& game, Seat viewer, const Query& query) {
  if (query.inputs != Query::Inputs::sparse) return {query.dense.values, query.move_logits};
  if (!query.wants_values) return {.logits = query.move_logits};
  const int teams = game.teams();
  std::array<float, max_seats> scores{};
  softmax(std::span(query.team_logits).first(teams), std::span(scores).first(teams));
  Evaluation evaluation{.logits = query.move_logits};
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    evaluation.values[seat] = 2 * scores[team_slot(seat, viewer, teams)] - 1;
  }
  return evaluation;
}

// Asks a network about the leaves that it has not lately been asked about.
template <LearnableGame G>
class NetEvaluator {
 public:
  NetEvaluator(const G& game, std::shared_ptr<const Network> network)
      : game_(game), network_(std::move(network)) {
    query_.inputs = network_->inputs();
  }

  Evaluation evaluate(const Leaf<G>& leaf, Rng& /*rng*/) {
    if (const auto known = cache_.find(game_, leaf)) return *known;
    encode(game_, leaf, query_);
    network_->evaluate({&query_, 1});
    const Evaluation evaluation = decode(game_, leaf.viewer, query_);
    cache_.keep(evaluation);
    return evaluation;
  }

  template <class Answer>
  void evaluate_all(std::span<const Leaf<G>* const> leaves, Answer answer) {
    asked_.clear();
    if (queries_.size() < leaves.size()) queries_.resize(leaves.size(), query_);
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      if (const auto known = cache_.find(game_, *leaves[i])) {
        answer(i, *known);
        continue;
      }
      encode(game_, *leaves[i], queries_[asked_.size()]);
      asked_.push_back(i);
    }
    if (asked_.empty()) return;
    network_->evaluate(std::span(queries_).first(asked_.size()));
    for (std::size_t query = 0; query < asked_.size(); ++query) {
      const Leaf<G>& leaf = *leaves[asked_[query]];
      const Evaluation evaluation = decode(game_, leaf.viewer, queries_[query]);
      if (!cache_.find(game_, leaf)) cache_.keep(evaluation);
      answer(asked_[query], evaluation);
    }
  }

 private:
  G game_;
  std::shared_ptr<const Network> network_;
  Query query_;
  std::vector<Query> queries_;
  std::vector<std::size_t> asked_;  // for each of those, its leaf
  EvaluationCache<G> cache_;
};

}  // namespace outback

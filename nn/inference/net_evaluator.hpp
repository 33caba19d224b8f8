#pragma once

#include <memory>

#include "outback/nn/features.hpp"
#include "outback/nn/inference/evaluation_cache.hpp"
#include "outback/nn/inference/questions.hpp"

namespace outback {

// Asks a network about the leaves that it has not lately been asked about.
template <LearnableGame G>
class NetEvaluator {
 public:
  // A larger cache would push a sparse network's weights out of the CPU's.
  NetEvaluator(G game, std::shared_ptr<const Network> network, std::size_t cache_size = 1024)
      : game_(std::move(game)), network_(std::move(network)), cache_(cache_size) {}

  // While no question is pending. What the last network said stays in the cache, until forget().
  void use(const std::shared_ptr<const Network>& network) {
    if (network_ != network) network_ = network;
  }
  void forget() { cache_.forget(); }
  // The first of the leaves that were last asked about. A root is always encoded.
  const Query& first_query() const { return slots_[0].question.query; }

  // For a network that is asked in line.
  Evaluation evaluate(const Leaf<G>& leaf, Rng& /*rng*/) {
    Slot& slot = slots_[0];
    if (const Answer* known = look_up(leaf, slot)) return {known->values, known->logits};
    network_->evaluate_one(slot.question);
    return answer(0);
  }

  int history() const { return network_->traits.history; }
  bool likes_batches() const { return network_->traits.batch > 1; }

  bool ask(std::span<const Leaf<G>* const> leaves) {
    unanswered_.clear();
    if (slots_.size() < leaves.size()) slots_.resize(leaves.size());
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      Slot& slot = slots_[i];
      const Answer* known = look_up(*leaves[i], slot);
      if (known == nullptr) {
        unanswered_.push_back(&slot.question);
        continue;
      }
      slot.question.answer = *known;  // a copy, since another leaf's may take its place
      slot.key = 0;
    }
    return !unanswered_.empty();
  }

  // Leaves those that ask() could not answer to the caller.
  void add_questions_to(Questions& questions) {
    for (Question* question : unanswered_) questions.add(*network_, *question);
    unanswered_.clear();
  }

  void answer_now() {
    if (unanswered_.empty()) return;
    Questions questions;
    add_questions_to(questions);
    questions.submit();
    questions.wait();
  }

  Evaluation answer(std::size_t leaf) {
    const auto& [question, key] = slots_[leaf];
    cache_.keep(key, question.answer);
    return {question.answer.values, question.answer.logits};
  }

 private:
  struct Slot {
    Question question{};
    EvaluationCache::Key key = 0;
  };

  // If the leaf is not known, it is encoded into the slot.
  const Answer* look_up(const Leaf<G>& leaf, Slot& slot) {
    slot.key = cache_.key_of(game_, leaf);
    if (const Answer* known = cache_.find(slot.key)) return known;
    Query& query = slot.question.query;
    query.inputs = network_->traits.inputs;
    encode(game_, leaf.state, leaf.viewer, leaf.moves, query, leaf.is_thorough());
    if (history() > 0) [[unlikely]]
      encode_history<G>(game_, leaf.past, history(), query);
    query.wants_values = leaf.wants_values || !HiddenGame<G>;  // the cache keeps whole answers
    return nullptr;
  }

  G game_;
  std::shared_ptr<const Network> network_;
  std::vector<Slot> slots_ = std::vector<Slot>(1);  // for each leaf of a batch
  std::vector<Question*> unanswered_;
  EvaluationCache cache_;
};

}  // namespace outback

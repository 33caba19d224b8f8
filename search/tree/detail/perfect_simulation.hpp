#pragma once

#include "outback/search/tree/detail/simulation.hpp"

namespace outback::detail {

// Where nothing is hidden: down the tree by PUCT, to a new position and its evaluation. A position
// is asked about up to three times, as it earns more care: for its values, for its priors, and for
// thorough priors. Without `lazy_priors` the first two are one.
template <Game G>
class PerfectSimulation : public Simulation<G> {
 public:
  using Simulation<G>::Simulation;

  void begin(int root_move, std::int64_t visit) {
    this->start_below(root_move);
    is_new_ = visit == 0;
    leaf_.is_second_look = false;
    leaf_.state = this->root().state;
    this->step(this->root().moves[root_move]);
    walk();
  }

  bool shares_leaf_with(const PerfectSimulation& other) const { return link_ == other.link_; }

  void walk() {
    auto& state = leaf_.state;
    if (leaf_.is_second_look) return;  // no other walker will ask for it
    while (!is_over(game_, state)) {
      const Link link = link_->load(std::memory_order_acquire);
      if (link == 0) return ask_about_state();
      Node& here = this->node(link);
      const auto held = this->lock(here);
      if (is_due_second_look(here)) return ask_about_state();
      const auto [move, is_new] = this->descend(here);
      is_new_ = is_new;
      this->step(move);
    }
    const Result result = game_.result(state);
    this->back_up({.values = values_of(game_, result), .proof = {result}});
  }

  void answer(const Evaluation& evaluation) {
    if (leaf_.is_second_look) {
      take_second_look(evaluation.logits);
      return walk();
    }
    const bool is_added = !wants_values_alone() && this->add_node(evaluation) != nullptr;
    // Lazily, these values have been backed up once already.
    if (is_added && this->settings().lazy_priors) return walk();
    this->back_up({evaluation.values});
  }

  void force(typename G::Move move) {
    leaf_.moves.resize(1);
    leaf_.moves[0] = move;
    leaf_.wants_values = false;
    if (this->add_node({}) == nullptr) this->step(move);  // the tree is full
    walk();
  }

 private:
  using typename Simulation<G>::Node;
  using Simulation<G>::game_;
  using Simulation<G>::leaf_;
  using Simulation<G>::link_;

  bool wants_values_alone() const {
    return is_new_ && this->settings().lazy_priors && !leaf_.is_second_look;
  }

  void ask_about_state() {
    if (wants_values_alone()) {
      leaf_.moves.clear();
    } else {
      game_.legal_moves(leaf_.state, leaf_.moves);
    }
    this->ask(game_.turn(leaf_.state), true);
  }

  bool is_due_second_look(Node& node) {
    const auto visits = static_cast<float>(this->settings().second_look);
    return leaf_.is_second_look =
               visits > 0 && node.claim_second_look(visits + this->first_weight() - 1);
  }

  void take_second_look(std::span<const float> logits) {
    leaf_.is_second_look = false;
    Node& node = this->node(link_->load(std::memory_order_acquire));
    const auto held = this->lock(node);
    if (!logits.empty())
      node.replace_priors(logits, this->settings().temperature, this->team_at(node));
  }

  bool is_new_ = false;  // whether this is the first simulation to reach leaf_.state
};

}  // namespace outback::detail

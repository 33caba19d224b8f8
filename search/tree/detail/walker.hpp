#pragma once

#include <type_traits>

#include "outback/search/tree/detail/hidden_simulation.hpp"
#include "outback/search/tree/detail/perfect_simulation.hpp"

namespace outback {

// The search loop: it runs the simulations that a Tree's root hands out, one after another. It
// stops at each leaf, and goes on when it is given the evaluation, so its caller may evaluate at
// once, gather a batch, or run one on each thread.
template <Game G>
class Walker {
 public:
  // The cursor is its thread's.
  Walker(Tree<G>& tree, detail::Arena::Cursor& cursor) : tree_(tree), simulation_(tree, cursor) {}

  // Joins the search that the tree has just started.
  void join(int walker) {
    simulation_.join(walker);
    assignment_ = {};
    findings_ = {};
  }

  // The next leaf to evaluate, or null when the search is over. If the caller owes results for
  // other walkers, null may only mean that the root wants those first.
  [[gnu::flatten]] const Leaf<G>* next(bool owes_results = false) {
    while (simulation_.leaf() == nullptr || takes_known_reply()) {
      if (simulation_.leaf() != nullptr) continue;
      if (!has_work(owes_results)) return nullptr;
      simulation_.begin(assignment_.move, assignment_.first + findings_.visits);
      count_if_finished();
    }
    return simulation_.leaf();
  }

  void answer(const Evaluation& evaluation) {
    assert(is_waiting());
    simulation_.answer(evaluation);
    count_if_finished();
  }

  // Whether both wait to hear about one node. Then only one should be answered, and the other goes
  // on through the new node.
  bool shares_leaf_with(const Walker& other) const {
    return simulation_.shares_leaf_with(other.simulation_);
  }
  bool is_waiting() const { return simulation_.leaf() != nullptr; }

  // Once a batch has been answered: goes on if it still waits, and tells the root what it has
  // found.
  void catch_up() {
    if (is_waiting()) {
      simulation_.walk();
      count_if_finished();
    }
    if (is_waiting()) return;
    const auto lock = tree_.lock(tree_.root_mutex_);
    report();
  }

  // For the evaluator's own random choices.
  Rng& rng() { return simulation_.rng(); }
  // Tree levels walked since this Walker was made.
  std::int64_t levels() const { return simulation_.levels(); }

 private:
  bool takes_known_reply() {
    if constexpr (!HiddenGame<G>) {
      const auto move = tree_.known_reply ? tree_.known_reply(*simulation_.leaf()) : std::nullopt;
      if (!move) return false;
      simulation_.force(*move);
      count_if_finished();
    }
    return !HiddenGame<G>;
  }

  // When an assignment is over, this reports it to the root and claims another.
  bool has_work(bool owes_results) {
    const bool out_of_time = tree_.deadline_.passed();
    const bool won = findings_.proof.wins(tree_.root_.moves().team());
    if (findings_.visits < assignment_.count && !out_of_time && !won) return true;

    const auto lock = tree_.lock(tree_.root_mutex_);
    report();
    const auto claimed = out_of_time ? std::nullopt : tree_.root_.claim(owes_results);
    assignment_ = claimed.value_or(Root::Assignment());
    return claimed.has_value();
  }

  void report() {
    if (findings_.visits > 0) tree_.root_.report(assignment_.move, findings_);
    if (tree_.sims_so_far_ != nullptr) *tree_.sims_so_far_ += findings_.visits;
    assignment_ = {};
    findings_ = {};
  }

  void count_if_finished() {
    if (simulation_.leaf() != nullptr) return;
    const auto& [values, weight, proof] = simulation_.outcome();
    ++findings_.visits;
    findings_.weight += weight;
    for (Seat seat = 0; seat < max_seats; ++seat) {
      findings_.total[seat] += static_cast<float>(weight) * values[seat];
    }
    if (!proof.known()) return;
    findings_.proof = proof;
    findings_.proven_values = values_of(tree_.game_, proof.result);
  }

  Tree<G>& tree_;
  std::conditional_t<HiddenGame<G>, detail::HiddenSimulation<G>, detail::PerfectSimulation<G>>
      simulation_;
  Root::Assignment assignment_;
  RootMoves::Findings findings_;
};

}  // namespace outback

#pragma once

#include <vector>

#include "outback/search/tree/detail/tree.hpp"

namespace outback::detail {

// One descent from a root move, and its way back up. Each kind of game derives from this, and says
// how to begin() and how to take an answer(). Both go on until the simulation ends or waits.
template <Game G>
class Simulation {
 public:
  // What a finished simulation tells the root.
  struct Outcome {
    Values values{};
    int weight = 1;
    Proof proof{};
  };

  Simulation(Tree<G>& tree, Arena::Cursor& cursor)
      : tree_(tree), game_(tree.game_), cursor_(cursor) {}

  void join(int walker) {
    rng_ = Rng(hash_of(tree_.seed_, walker));
    waiting_ = false;
  }

  // The position that it waits to hear about, if any.
  const Leaf<G>* leaf() const { return waiting_ ? &leaf_ : nullptr; }
  const Outcome& outcome() const { return outcome_; }
  Rng& rng() { return rng_; }
  std::int64_t levels() const { return levels_; }

 protected:
  using Move = typename G::Move;
  using Node = detail::Node<Move, HiddenGame<G>>;

  const Leaf<G>& root() const { return tree_.position_; }
  const SearchSettings& settings() const { return tree_.settings_; }
  std::uint64_t seed() const { return tree_.seed_; }
  // Null in a search that needs no samples.
  const auto* sampler() const { return tree_.samples_ ? &tree_.sampler_ : nullptr; }
  std::span<const typename G::State> worlds() const { return tree_.worlds; }
  int rollout_moves() const { return tree_.rollout_moves_; }
  Node& node(Link link) const { return tree_.node(link); }
  Team team_at(const Node& node) const { return node.mover() % game_.teams(); }
  float first_weight() const { return static_cast<float>(settings().first_value_weight); }

  void start_below(int root_move) {
    link_ = &tree_.subtrees_[root_move];
    path_.clear();
    if (tree_.keeps_past_) leaf_.past = root().past;
  }

  void step(Move move) {
    if (tree_.keeps_past_) [[unlikely]]
      leaf_.past.push_back({leaf_.state, move});
    game_.play(leaf_.state, move);
  }

  void ask(Seat viewer, bool wants_values) {
    waiting_ = true;
    leaf_.viewer = viewer;
    leaf_.wants_values = wants_values;
  }

  struct Choice {
    Move move;
    bool is_new;  // no simulation has taken it before
  };

  auto lock(Node& node) const { return tree_.lock(node.mutex); }

  // The caller holds the node's lock.
  Choice descend(Node& from) {
    const int index = from.select(settings().exploration, settings().untried_bonus);
    assert(index >= 0);
    const bool is_new = from.visits_of(index) == 0;
    if (tree_.is_shared()) from.reserve(index);
    path_.push_back({&from, index});
    link_ = &from.edge(index).child;
    return {from.edge(index).move, is_new};
  }

  // Null if the tree is full. If another thread got there first, the node stays unlinked.
  Node* add_node(const Evaluation& evaluation, std::uint64_t key = 0) {
    assert(evaluation.logits.empty() || std::ssize(evaluation.logits) == leaf_.moves.size());
    const Link link = cursor_.allocate(tree_.arena_, Node::bytes_for(leaf_.moves.size()));
    if (link == 0) return nullptr;
    Node* added = new (tree_.arena_.at(link))
        Node(leaf_.viewer, leaf_.moves, evaluation.logits, settings().temperature);
    if constexpr (HiddenGame<G>) added->view().key = key;
    if (leaf_.wants_values) added->record_own(evaluation.values, first_weight());
    if (Link none = 0; tree_.is_shared()) {
      link_->compare_exchange_strong(none, link, std::memory_order_release);
    } else {
      link_->store(link, std::memory_order_relaxed);
    }
    return added;
  }

  void back_up(Outcome outcome) {
    for (auto taken = path_.rbegin(); taken != path_.rend(); ++taken) {
      Node& above = *taken->node;
      const auto held = lock(above);
      above.record(taken->edge, outcome.values[above.mover()], tree_.is_shared());
      if constexpr (!HiddenGame<G>) {
        if (first_weight() > 1 || settings().backup_sharpness > 0) {
          const Values passed = above.update_estimate(taken->edge, outcome.values, first_weight(),
                                                      settings().backup_sharpness);
          if (!outcome.proof.known()) outcome.values = passed;
        }
      }
      if (outcome.proof.known())
        outcome.proof = above.prove(taken->edge, outcome.proof, team_at(above));
    }
    levels_ += std::ssize(path_) + 1;
    outcome_ = outcome;
    waiting_ = false;
  }

  Tree<G>& tree_;
  G game_;
  Rng rng_{0};
  Leaf<G> leaf_;
  std::atomic<Link>* link_ = nullptr;  // to the node for leaf_.state

 private:
  struct Step {
    Node* node;
    int edge;
  };

  Arena::Cursor& cursor_;
  std::vector<Step> path_;
  bool waiting_ = false;
  Outcome outcome_;
  std::int64_t levels_ = 0;
};

}  // namespace outback::detail

#pragma once

#include <ranges>

#include "outback/search/tree/detail/shortlist.hpp"
#include "outback/search/tree/detail/simulation.hpp"

namespace outback::detail {

// With hidden hands, a root move's first simulation values the position after it. Each later one
// samples the hands and plays them out, to the end of the deal, where nothing is hidden any more.
// Each seat chooses from its own view, so none can learn the sampled cards. It takes its policy's
// best move, and the searcher's own decisions are nodes. Or, with more `rollout_moves`, every seat
// takes the best by value of so many, and there are no nodes.
template <Game G>
class HiddenSimulation : public Simulation<G> {
 public:
  using Simulation<G>::Simulation;

  void begin(int root_move, std::int64_t visit) {
    this->start_below(root_move);
    // Every root move meets the same hands in the same order, so luck cancels out.
    rng_ = Rng(hash_of(this->seed(), visit));
    const auto worlds = this->worlds();
    leaf_.state = !this->sampler() ? this->root().state
                  : worlds.empty() ? this->sampler()->sample(rng_)
                                   : worlds[std::max<std::int64_t>(visit - 1, 0) % worlds.size()];
    if (this->sampler()) recall_hands();
    plays_on_ = visit > 0 && this->sampler();
    weight_ = visit == 0 ? this->settings().first_value_weight : 1;
    in_tree_ = this->rollout_moves() == 1;
    shortlist_.close();
    play(this->root().moves[root_move]);
    // Any later result depends on the sample, and proves nothing.
    proof_ = {game_.result(leaf_.state)};
    walk();
  }

  void answer(const Evaluation& evaluation) {
    if (shortlist_.is_open()) {
      weigh(evaluation.values);
    } else if (leaf_.wants_values) {
      return this->back_up({evaluation.values, weight_});
    } else {
      choose(evaluation.logits);
    }
    walk();
  }

  // Each has hands of its own.
  bool shares_leaf_with(const HiddenSimulation& /*other*/) const { return false; }

  void walk() {
    while (!is_over(game_, leaf_.state)) {
      if (shortlist_.is_open() || !plays_on_ || game_.awaits_deal(leaf_.state)) {
        leaf_.moves.clear();
        // A network values the position after a move from its mover's side.
        this->ask(last_mover_, true);
        return;
      }
      if (Node* known = is_at_node() ? find_view() : nullptr) {
        follow(*known);
        continue;
      }
      game_.legal_moves(leaf_.state, leaf_.moves);
      if (leaf_.moves.size() > this->rollout_moves())
        return this->ask(game_.turn(leaf_.state), false);
      if (leaf_.moves.size() == 1) {
        play(leaf_.moves[0]);
      } else {
        choose({});
      }
    }
    this->back_up({values_of(game_, game_.result(leaf_.state)), weight_, proof_});
  }

 private:
  using typename Simulation<G>::Move;
  using typename Simulation<G>::Node;
  using Simulation<G>::game_;
  using Simulation<G>::leaf_;
  using Simulation<G>::link_;
  using Simulation<G>::rng_;

  // So that the other seats remember the hands that the sample has given them.
  void recall_hands() {
    if constexpr (requires(Move move) { game_.recall_hands(leaf_.state, move, leaf_.state); }) {
      const auto* later = &leaf_.state;
      for (auto& [before, move] : leaf_.past | std::views::reverse) {
        auto after = before;
        game_.play(after, move);
        game_.recall_hands(before, move, game_.awaits_deal(after) ? after : *later);
        later = &before;
      }
    }
  }

  bool is_at_node() const { return in_tree_ && game_.turn(leaf_.state) == this->root().viewer; }

  // The node for what the searcher now sees. If there is none, link_ is left where it belongs.
  Node* find_view() {
    key_ = game_.key(as_seen_by(game_, leaf_.state, this->root().viewer));
    for (auto bits = key_; const auto link = link_->load(std::memory_order_acquire); bits >>= 1) {
      Node& candidate = this->node(link);
      if (candidate.view().key == key_) return &candidate;
      link_ = &candidate.view().siblings[bits & 1];
    }
    return nullptr;
  }

  // Plays one of the leaf's moves, or begins to value some.
  void choose(std::span<const float> logits) {
    if (this->rollout_moves() > 1) {
      shortlist_.open(leaf_.state, leaf_.moves, logits, this->rollout_moves());
      plies_before_shortlist_ = leaf_.past.size();
      try_next();
    } else if (Node* added = is_at_node() ? this->add_node({.logits = logits}, key_) : nullptr) {
      follow(*added);
    } else {
      in_tree_ &= !is_at_node();  // the tree is full
      play(best_move(logits));
    }
  }

  void weigh(const Values& values) {
    shortlist_.take(values[last_mover_]);
    try_next();
  }

  // Plays the next move on the shortlist that needs an evaluation, or after the last, the best.
  void try_next() {
    for (;;) {
      leaf_.state = shortlist_.before();
      leaf_.past.resize(plies_before_shortlist_);
      play(shortlist_.is_open() ? shortlist_.next() : shortlist_.best());
      if (!shortlist_.is_open() || !is_over(game_, leaf_.state)) return;
      shortlist_.take(values_of(game_, game_.result(leaf_.state))[last_mover_]);
    }
  }

  // The tree grows by one node at most: it ends at a move that is new.
  void follow(Node& from) {
    const auto held = this->lock(from);
    const auto [move, is_new] = this->descend(from);
    in_tree_ = !is_new;
    play(move);
  }

  void play(Move move) {
    last_mover_ = game_.turn(leaf_.state);
    this->step(move);
  }

  Move best_move(std::span<const float> logits) {
    if (logits.empty()) return rng_.pick(leaf_.moves);
    return leaf_.moves[static_cast<int>(std::ranges::max_element(logits) - logits.begin())];
  }

  Shortlist<G> shortlist_;
  std::size_t plies_before_shortlist_ = 0;
  bool plays_on_ = false;
  bool in_tree_ = false;
  int weight_ = 1;
  Proof proof_;
  Seat last_mover_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace outback::detail

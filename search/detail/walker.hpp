#pragma once

#include <vector>

#include "outback/search/detail/tree.hpp"

namespace outback {

// Runs a Tree's simulations, one after another. It stops at each leaf, and goes on when it is given
// the evaluation, so its caller may evaluate at once, gather a batch, or run one on each thread.
//
// In a hidden game a root move's first simulation values the position after it. Each later one
// samples the hands and plays them out, to the end of the deal, where nothing is hidden any more.
// Only the searcher's own decisions are nodes. Every other move is the policy's best from the
// mover's own view, so no seat can learn the sampled cards.
template <Game G>
class Walker {
 public:
  explicit Walker(Tree<G>& tree) : tree_(tree), game_(tree.game_) {}

  // Joins the search that the tree has just started.
  void join(int thread) {
    shared_ = tree_.settings_.threads > 1;
    rng_ = Rng(hash_of(tree_.seed_, thread));
    cursor_ = {};
    run_ = {};
    tally_ = {};
    waiting_for_ = Request::nothing;
  }

  // The next leaf to evaluate, or null when the search is over.
  [[gnu::flatten]] const Leaf<G>* next() {
    while (waiting_for_ == Request::nothing) {
      if (!begin_simulation()) return nullptr;
      walk();
    }
    return &leaf_;
  }

  void answer(const Evaluation& evaluation) {
    const Request request = std::exchange(waiting_for_, Request::nothing);
    if (request == Request::values) {
      if constexpr (!HiddenGame<G>) add_node(evaluation);
      finish_simulation(evaluation.values, {});
      return;
    }
    if constexpr (HiddenGame<G>) {
      if (Node* node = request == Request::priors ? add_node(evaluation) : nullptr) {
        descend(*node);
      } else {
        in_tree_ &= request != Request::priors;
        play(best_move(evaluation.logits));
      }
      walk();
    }
  }

  // For the evaluator's own random choices.
  Rng& rng() { return rng_; }
  // Tree levels walked since this Walker was made.
  std::int64_t levels() const { return levels_; }

 private:
  using Move = typename G::Move;
  using Node = detail::Node<Move>;
  using Lock = tbb::spin_mutex::scoped_lock;

  enum class Request : std::uint8_t { nothing, values, priors, move };

  struct Step {
    Node* node;
    int edge;
  };

  void lock_if_shared(Lock& lock, tbb::spin_mutex& mutex) const {
    if (shared_) lock.acquire(mutex);
  }

  bool begin_simulation() {
    const bool out_of_time = tree_.deadline_.passed();
    if (tally_.visits == run_.count || out_of_time || tally_.proof.wins(tree_.root_.team())) {
      if (!next_run(out_of_time)) return false;
    }
    const std::int64_t visit = run_.first + tally_.visits;
    leaf_.state = tree_.position_.state;
    if constexpr (HiddenGame<G>) {
      // Every root move meets the same hands in the same order, so luck cancels out.
      rng_ = Rng(hash_of(tree_.seed_, visit));
      if (tree_.samples_) leaf_.state = tree_.sampler_.sample(rng_);
      is_first_visit_ = visit == 0;
      in_tree_ = true;
    }
    play(tree_.position_.moves[run_.move]);
    depends_on_sample_ = HiddenGame<G> && !is_over(game_, leaf_.state);
    link_ = &tree_.subtrees_[run_.move];
    path_.clear();
    return true;
  }

  bool next_run(bool out_of_time) {
    Lock lock;
    lock_if_shared(lock, tree_.root_mutex_);
    if (tally_.visits > 0) tree_.root_.report(run_.move, tally_);
    if (tree_.sims_so_far_ != nullptr) *tree_.sims_so_far_ += tally_.visits;
    tally_ = {};
    const auto run = out_of_time ? std::nullopt : tree_.root_.claim(run_.move);
    run_ = run.value_or(detail::Root::Run());
    return run.has_value();
  }

  // Goes on until the simulation ends or needs an evaluation.
  void walk() {
    while (waiting_for_ == Request::nothing) {
      if (const Result result = game_.result(leaf_.state); result != unfinished) {
        finish_simulation(values_of(game_, result), {depends_on_sample_ ? unfinished : result});
        return;
      }
      if constexpr (HiddenGame<G>) {
        step_hidden();
      } else if (const detail::Link link = link_->load(std::memory_order_acquire)) {
        descend(tree_.node(link));
      } else {
        game_.legal_moves(leaf_.state, leaf_.moves);
        ask(Request::values, game_.turn(leaf_.state));
      }
    }
  }

  void step_hidden() {
    if (is_first_visit_ || game_.awaits_deal(leaf_.state)) {
      leaf_.moves.clear();
      // A network values the position after a move from its mover's side.
      ask(Request::values, last_mover_);
      return;
    }
    const Seat mover = game_.turn(leaf_.state);
    const bool at_node = in_tree_ && mover == tree_.position_.viewer;
    if (Node* node = at_node ? find_view() : nullptr) {
      descend(*node);
      return;
    }
    game_.legal_moves(leaf_.state, leaf_.moves);
    if (leaf_.moves.size() == 1) {
      play(leaf_.moves[0]);
    } else {
      ask(at_node ? Request::priors : Request::move, mover);
    }
  }

  void play(Move move) {
    if constexpr (HiddenGame<G>) last_mover_ = game_.turn(leaf_.state);
    game_.play(leaf_.state, move);
  }

  // The node for what the searcher now sees. If there is none, link_ is left where it belongs.
  Node* find_view() {
    key_ = game_.key(as_seen_by(game_, leaf_.state, tree_.position_.viewer));
    for (auto bits = key_; const auto link = link_->load(std::memory_order_acquire); bits >>= 1) {
      Node& node = tree_.node(link);
      if (node.key == key_) return &node;
      link_ = &node.siblings[bits & 1];
    }
    return nullptr;
  }

  void ask(Request request, Seat viewer) {
    waiting_for_ = request;
    leaf_.viewer = viewer;
    leaf_.wants_values = request == Request::values;
  }

  Move best_move(std::span<const float> logits) {
    if (logits.empty()) return rng_.pick(leaf_.moves);
    return leaf_.moves[static_cast<int>(std::ranges::max_element(logits) - logits.begin())];
  }

  void descend(Node& node) {
    int index = 0;
    {
      Lock lock;
      lock_if_shared(lock, node.mutex);
      index = node.select(tree_.settings_.exploration);
      if constexpr (HiddenGame<G>) in_tree_ = node.visits_of(index) > 0;
      if (shared_) node.reserve(index);
    }
    path_.push_back({&node, index});
    link_ = &node.edge(index).child;
    play(node.edge(index).move);
  }

  // Null if the tree is full. If another thread got there first, the node stays unlinked.
  Node* add_node(const Evaluation& evaluation) {
    const detail::Link link = cursor_.allocate(tree_.arena_, Node::bytes_for(leaf_.moves.size()));
    if (link == 0) return nullptr;
    Node* node = new (tree_.arena_.at(link)) Node(leaf_.viewer, leaf_.moves, evaluation.logits);
    node->key = key_;
    if (leaf_.wants_values) node->record_own(evaluation.values[leaf_.viewer]);
    if (detail::Link none = 0; shared_) {
      link_->compare_exchange_strong(none, link, std::memory_order_release);
    } else {
      link_->store(link, std::memory_order_relaxed);
    }
    return node;
  }

  void finish_simulation(const Values& values, detail::Proof proof) {
    for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
      Node& node = *step->node;
      Lock lock;
      lock_if_shared(lock, node.mutex);
      node.record(step->edge, values[node.mover()], shared_);
      if (proof.known()) proof = node.prove(step->edge, proof, node.mover() % game_.teams());
    }
    levels_ += std::ssize(path_) + 1;
    ++tally_.visits;
    const int weight = HiddenGame<G> && is_first_visit_ ? tree_.settings_.first_value_weight : 1;
    tally_.weight += weight;
    for (Seat seat = 0; seat < max_seats; ++seat) {
      tally_.total[seat] += static_cast<float>(weight) * values[seat];
    }
    if (proof.known()) {
      tally_.proof = proof;
      tally_.proven_values = values_of(game_, proof.result);
    }
  }

  Tree<G>& tree_;
  G game_;
  bool shared_ = false;
  Rng rng_{0};
  detail::Arena::Cursor cursor_;
  detail::Root::Run run_;
  detail::Root::Tally tally_;
  std::int64_t levels_ = 0;

  // The simulation under way.
  Request waiting_for_ = Request::nothing;
  Leaf<G> leaf_;
  std::vector<Step> path_;
  std::atomic<detail::Link>* link_ = nullptr;  // to the node for leaf_.state
  std::uint64_t key_ = 0;
  Seat last_mover_ = 0;
  bool is_first_visit_ = false;
  bool in_tree_ = false;
  bool depends_on_sample_ = false;  // so that its result proves nothing
};

}  // namespace outback

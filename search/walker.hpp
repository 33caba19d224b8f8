#pragma once

#include <vector>

#include "outback/search/tree.hpp"

namespace outback {

// Runs a Tree's simulations, one after another. It stops at each leaf, and goes on when it is given
// the evaluation, so its caller may evaluate at once, gather a batch, or run one on each thread.
//
// In a hidden game a simulation samples the hands, and only the searcher's own decisions are
// nodes. Every other seat moves by policy from its own view, so none can learn the sampled cards.
// A leaf there is the position just after one of the searcher's moves.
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
      const bool own = request == Request::own_policy;
      if (Node* node = own ? add_node(evaluation) : nullptr) {
        descend(*node);
      } else {
        game_.play(leaf_.state, sample_move(evaluation.logits));
        at_new_edge_ = own;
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

  enum class Request : std::uint8_t { nothing, values, own_policy, other_policy };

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
      // Every root move meets the same hands and deals in the same order, so luck cancels out.
      rng_ = Rng(hash_of(tree_.seed_, visit));
      deal_rng_ = Rng(rng_.next());
      if (tree_.samples_) leaf_.state = tree_.sampler_.sample(rng_);
      at_new_edge_ = visit == 0;
    }
    game_.play(leaf_.state, tree_.position_.moves[run_.move]);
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
    const Seat searcher = tree_.position_.viewer;
    if (at_new_edge_) {
      leaf_.moves.clear();
      ask(Request::values, searcher);
      return;
    }
    if (game_.awaits_deal(leaf_.state)) game_.deal(leaf_.state, deal_rng_);
    const Seat mover = game_.turn(leaf_.state);
    if (Node* node = mover == searcher ? find_view() : nullptr) {
      descend(*node);
      return;
    }
    game_.legal_moves(leaf_.state, leaf_.moves);
    if (mover != searcher && leaf_.moves.size() == 1) {
      game_.play(leaf_.state, leaf_.moves[0]);
    } else {
      ask(mover == searcher ? Request::own_policy : Request::other_policy, mover);
    }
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

  Move sample_move(std::span<const float> logits) {
    if (logits.empty()) return rng_.pick(leaf_.moves);
    std::array<float, G::max_moves> policy;
    softmax(logits, std::span(policy).first(logits.size()));
    int index = 0;
    for (float left = rng_.uniform(); index + 1 < leaf_.moves.size(); ++index) {
      left -= policy[index];
      if (left <= 0) break;
    }
    return leaf_.moves[index];
  }

  void descend(Node& node) {
    int index = 0;
    {
      Lock lock;
      lock_if_shared(lock, node.mutex);
      index = node.select(tree_.settings_.exploration);
      if constexpr (HiddenGame<G>) at_new_edge_ = node.visits_of(index) == 0;
      if (shared_) node.reserve(index);
    }
    path_.push_back({&node, index});
    link_ = &node.edge(index).child;
    game_.play(leaf_.state, node.edge(index).move);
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
    for (Seat seat = 0; seat < max_seats; ++seat) tally_.total[seat] += values[seat];
    if (proof.known()) {
      tally_.proof = proof;
      tally_.proven_values = values_of(game_, proof.result);
    }
  }

  Tree<G>& tree_;
  G game_;
  bool shared_ = false;
  Rng rng_{0};
  Rng deal_rng_{0};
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
  bool at_new_edge_ = false;
  bool depends_on_sample_ = false;  // so that its result proves nothing
};

}  // namespace outback

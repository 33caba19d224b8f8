#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <numeric>
#include <variant>
#include <vector>

#include "outback/search/bot.hpp"
#include "outback/search/evaluator.hpp"
#include "outback/search/root/root.hpp"
#include "outback/search/settings.hpp"
#include "outback/search/tree/detail/node.hpp"

namespace outback {

template <Game G>
class Walker;
namespace detail {
template <Game G>
class Simulation;
}

// The Monte Carlo tree search of one position, for any game: a root policy at the
// root, and PUCT below it. It never calls an evaluator. TreeBot drives it:
//
//   tree.open(view, budget)     gives the root as a leaf
//   tree.start(evaluation, rng)
//   walker.next(), walker.answer(evaluation), ... on any number of Walkers, until they run dry
//   tree.decision()
//
// With no simulations, it plays the policy's best move where nothing is hidden, and otherwise the
// move with the best value after it.
template <Game G>
class Tree {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  // Without a policy, it takes the one that the settings name.
  Tree(G game, SearchSettings settings, std::unique_ptr<RootPolicy> policy = nullptr)
      : game_(std::move(game)),
        settings_(std::move(settings)),
        root_(policy ? std::move(policy) : make_root_policy(settings_.root, HiddenGame<G>)) {}

  const Leaf<G>& open(const View<G>& view, const Budget& budget, int history = 0) {
    deadline_ = Deadline(budget);
    keeps_past_ = history > 0;
    position_.past = view.recent(history);
    position_.state = view.now();
    position_.viewer = view.seat();
    position_.wants_values = !HiddenGame<G>;
    position_.is_root = true;
    list_moves(view, budget.sims != 0);
    sims_ = budget.sims;
    sims_so_far_ = budget.sims_so_far;
    if constexpr (HiddenGame<G>) {
      // Every move is valued once. Only deeper simulations need the hidden hands.
      if (sims_) sims_ = std::max<std::int64_t>(*sims_, position_.moves.size());
      samples_ = budget.sims != 0;
      if (samples_) sampler_.observe(game_, view.origin(), view.history());
      // Choosing by value is the better use of time, but it would make a count thrice as slow.
      const int by_default = budget.sims ? 1 : 6;
      rollout_moves_ = settings_.rollout_moves > 0 ? settings_.rollout_moves : by_default;
    }
    return position_;
  }

  void start(const Evaluation& evaluation, Rng& rng) {
    const Seat seat = position_.viewer;
    const int moves = position_.moves.size();
    const auto values = position_.wants_values ? std::optional(evaluation.values) : std::nullopt;
    root_.start(settings_,
                {seat, seat % game_.teams(), moves, evaluation.logits, values, repeats_,
                 values_of(game_, drawn)},
                sims_, rng);
    for (int move = 0; move < moves; ++move) subtrees_[move].store(0, std::memory_order_relaxed);
    arena_.reset(std::min(settings_.memory_bytes, bytes_needed()));
    seed_ = rng.next();
  }

  // Where nothing is hidden: if this gives a move at a leaf, no other is considered there.
  std::function<std::optional<Move>(const Leaf<G>&)> known_reply;
  // With hidden hands: if there are any, simulations take these in turn, in place of samples.
  std::vector<State> worlds;

  std::span<const Move> moves() const { return position_.moves; }
  const Root& root() const { return root_; }
  std::size_t bytes_used() const { return arena_.bytes_used(); }

  Decision<Move> decision() const {
    const RootMoves& moves = root_.moves();
    const int best = root_.best();
    const auto values = moves.values(best);
    return {position_.moves[best], values ? values : moves.evaluation(), moves.sims(),
            root_.proven()};
  }

  // The move chosen, then the others by visits.
  std::vector<Candidate<Move>> candidates() const {
    const RootMoves& moves = root_.moves();
    const std::vector<float> priors = moves.priors();
    std::vector<float> policy(moves.size());
    for (int i = 0; i < moves.size(); ++i) policy[i] = settings_.prior_weight * moves.logit(i);
    moves.improve(policy);

    std::vector<Candidate<Move>> list;
    list.reserve(moves.size());
    for (int i = 0; i < moves.size(); ++i) {
      list.push_back({position_.moves[i],
                      moves.visits(i),
                      {},
                      priors[i],
                      policy[i],
                      line(i),
                      moves.proven(i)});
      if (moves.visits(i) > 0) list.back().value = moves.value(i);
    }
    const Move best = decision().move;
    std::ranges::stable_sort(list, std::greater(), [&](const Candidate<Move>& candidate) {
      return std::tuple(candidate.move == best, candidate.visits, candidate.policy);
    });
    return list;
  }

 private:
  friend class Walker<G>;
  friend class detail::Simulation<G>;
  using Node = detail::Node<Move, HiddenGame<G>>;
  static_assert(sizeof(Node) == 32 && G::max_moves < 1024);
  static_assert(Node::bytes_for(G::max_moves) <= detail::Arena::stretch_bytes / 2);

  template <class T>
  struct SamplerOf : std::type_identity<std::monostate> {};
  template <HiddenGame T>
  struct SamplerOf<T> : std::type_identity<typename T::Sampler> {};

  // Those that repeat a board come last. Only a search can tell when one of them is needed.
  void list_moves(const View<G>& view, bool searches) {
    MoveList<G>& moves = position_.moves;
    game_.legal_moves(view.now(), moves);
    const auto repeats =
        std::ranges::partition(moves, [&](Move move) { return !view.repeats(game_, move); });
    repeats_ = std::ssize(repeats) < moves.size() ? static_cast<int>(repeats.size()) : 0;
    if (!searches) moves.grow(-std::exchange(repeats_, 0));
  }

  Node& node(detail::Link link) const { return *static_cast<Node*>(arena_.at(link)); }

  int walkers() const { return settings_.threads * settings_.batch; }
  bool is_shared() const { return walkers() > 1; }
  std::unique_lock<tbb::spin_mutex> lock(tbb::spin_mutex& mutex) const {
    return is_shared() ? std::unique_lock(mutex) : std::unique_lock<tbb::spin_mutex>();
  }

  // Each simulation adds one node at most, taken over the whole search, and at most half of a
  // stretch is wasted.
  std::size_t bytes_needed() const {
    constexpr std::size_t largest = 2 * (Node::bytes_for(G::max_moves) + 64);
    return static_cast<std::size_t>(sims_.value_or(most_sims)) * largest +
           (settings_.threads + 1) * detail::Arena::stretch_bytes;
  }

  // In a hidden game what follows depends on the cards, so the line is the move alone.
  std::vector<Move> line(int move) const {
    std::vector<Move> moves;
    moves.reserve(8);
    moves.push_back(position_.moves[move]);
    for (detail::Link link = subtrees_[move]; link != 0 && !HiddenGame<G>;) {
      const int index = node(link).principal_edge();
      if (index < 0) break;
      moves.push_back(node(link).edge(index).move);
      link = node(link).edge(index).child;
    }
    return moves;
  }

  G game_;
  SearchSettings settings_;
  Deadline deadline_;
  std::optional<std::int64_t> sims_;
  std::atomic<std::int64_t>* sims_so_far_ = nullptr;
  std::uint64_t seed_ = 0;
  Leaf<G> position_;
  int repeats_ = 0;
  typename SamplerOf<G>::type sampler_;
  bool samples_ = false;
  bool keeps_past_ = false;
  int rollout_moves_ = 1;
  detail::Arena arena_;
  std::array<std::atomic<detail::Link>, G::max_moves> subtrees_{};
  alignas(64) tbb::spin_mutex root_mutex_;
  Root root_;
};

}  // namespace outback

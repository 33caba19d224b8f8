#pragma once

#include <algorithm>
#include <cstdlib>

#include "outback/engine/playout.hpp"
#include "outback/search/bot.hpp"

namespace outback {

// A yardstick: its play must never change. It searches the game's formula to a fixed depth, with
// no extensions and no forward pruning. Against several rivals it is Best-Reply Search, in which
// one rival replies to each move and the others stand still.
template <FormulaGame G>
class AlphaBetaBot final : public Bot<G> {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  explicit AlphaBetaBot(G game) : game_(std::move(game)) {}

  Decision<Move> decide(const View<G>& view, const Budget& budget, Rng& rng) override {
    const State& state = view.now();
    MoveList<G> moves;
    view.fresh_moves(game_, moves);
    if constexpr (requires { game_.is_setting_up(state); }) {
      if (game_.is_setting_up(state)) return {greedy_move(game_, state, moves, rng)};
    }
    if (moves.size() == 1 && !budget.analyse) return {moves[0]};

    seat_ = view.seat();
    nodes_ = 0;
    nodes_so_far_ = budget.sims_so_far;
    aborted_ = false;
    const Deadline deadline(budget);
    Best best;
    for (int depth = 1; depth <= budget.depth.value_or(deepest_search); ++depth) {
      // The first depth always completes, so that there is a move to play.
      deadline_ = depth == 1 ? Deadline() : deadline;
      node_limit_ = depth == 1 ? std::nullopt : budget.sims;
      met_horizon_ = false;
      const Best deeper = search_root(state, moves, depth);
      if (aborted_) break;
      best = deeper;
      if (is_decisive(best.score) || !met_horizon_) break;
      std::iter_swap(moves.begin(), std::ranges::find(moves, best.moves[0]));
    }
    throw_if_interrupted();

    // In the position's own order, so that the choice does not depend on the depths before.
    std::ranges::sort(best.moves, {}, [&](Move move) { return game_.action(state, move); });
    return {rng.pick(best.moves), exact_values(best.score), nodes_, proven(best.score)};
  }

 private:
  static constexpr int win = 1 << 30;
  static constexpr int infinity = win + 1;

  struct Best {
    int score = -infinity;
    MoveList<G> moves;
  };

  struct Reply {
    int order;
    Seat seat;
    Move move;
  };

  static bool is_decisive(int score) { return std::abs(score) >= win - deepest_search; }

  bool is_ours(Seat seat) const { return seat % game_.teams() == seat_ % game_.teams(); }

  std::optional<Values> exact_values(int score) const {
    if (game_.teams() != 2 || !is_decisive(score)) return std::nullopt;
    return values_of(game_, static_cast<Result>((seat_ + (score > 0 ? 0 : 1)) % 2));
  }

  // Best-Reply Search leaves out moves, so it proves nothing.
  std::optional<Proven> proven(int score) const {
    if (game_.teams() != 2 || !is_decisive(score)) return std::nullopt;
    return Proven{score > 0 ? Proven::Outcome::win : Proven::Outcome::loss, win - std::abs(score)};
  }

  Best search_root(const State& state, const MoveList<G>& moves, int depth) {
    Best best;
    for (const Move move : moves) {
      State next = state;
      game_.play(next, move);
      // One below the best so far, so that ties come back exact.
      const int score = search(next, depth - 1, 1, best.score - 1, infinity);
      if (score > best.score) best = {score, {}};
      if (score == best.score) best.moves.push_back(move);
    }
    return best;
  }

  // The score for the searcher, whoever is to move.
  int search(const State& state, int depth, int ply, int alpha, int beta) {
    if (constexpr int stride = 256; ++nodes_ % stride == 0) {
      aborted_ |= deadline_.passed() || (node_limit_ && nodes_ > *node_limit_);
      if (nodes_so_far_ != nullptr) *nodes_so_far_ += stride;
    }
    if (const Result result = game_.result(state); result != unfinished) {
      if (result == drawn) return 0;
      return is_ours(result) ? win - ply : ply - win;
    }
    if (depth == 0 || aborted_) {
      met_horizon_ = true;
      return game_.formula(state, seat_);
    }

    const bool ours = is_ours(game_.turn(state));
    FixedVector<Reply, G::max_moves*(max_seats - 1)> replies;
    list_replies(state, replies);
    for (auto* reply = replies.begin(); reply != replies.end() && alpha < beta; ++reply) {
      // Sorted lazily, since most nodes end after a move or two.
      if (depth > 1 || reply == replies.begin()) {
        std::iter_swap(reply, std::ranges::max_element(reply, replies.end(), {}, &Reply::order));
      }
      State next = with_turn(state, reply->seat);
      game_.play(next, reply->move);
      const int score =
          search(ours ? next : with_turn(next, seat_), depth - 1, ply + 1, alpha, beta);
      if (ours) {
        alpha = std::max(alpha, score);
      } else {
        beta = std::min(beta, score);
      }
    }
    return ours ? alpha : beta;
  }

  bool takes_best_reply() const {
    return game_.teams() > 2 &&
             requires(State state)
    {
      game_.set_turn(state, seat_);
    };
  }

  State with_turn(State state, [[maybe_unused]] Seat seat) const {
    if constexpr (requires { game_.set_turn(state, seat); }) {
      if (takes_best_reply()) game_.set_turn(state, seat);
    }
    return state;
  }

  template <class Replies>
  void list_replies(const State& state, Replies& replies) const {
    const Seat turn = game_.turn(state);
    for (Seat seat = 0; seat < game_.seats(); ++seat) {
      if (seat != turn && (!takes_best_reply() || is_ours(turn) || is_ours(seat))) continue;
      const State turned = with_turn(state, seat);
      MoveList<G> moves;
      game_.legal_moves(turned, moves);
      for (const Move move : moves)
        replies.push_back({game_.greedy_score(turned, move), seat, move});
    }
  }

  G game_;
  Seat seat_ = 0;
  Deadline deadline_;
  std::optional<std::int64_t> node_limit_;
  std::int64_t nodes_ = 0;
  std::atomic<std::int64_t>* nodes_so_far_ = nullptr;
  bool aborted_ = false;
  bool met_horizon_ = false;
};

}  // namespace outback

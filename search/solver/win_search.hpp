#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "outback/search/budget.hpp"
#include "outback/search/solver/table.hpp"

namespace outback::detail {

// Best first by the game's greedy score, with ties as they were.
template <Game G>
void sort_greedily(const G& game, const typename G::State& state, MoveList<G>& moves) {
  std::ranges::stable_sort(moves, std::greater(),
                           [&](auto move) { return game.greedy_score(state, move); });
}

// Answers one question exactly, depth first: can this seat, the attacker, force a win within so
// many plies? What it learns holds at any depth and by any path, so all questions share a table.
template <Game G>
class WinSearch {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  // The deepest question that may be asked.
  static constexpr int most_plies = 100;

  // `plies` is a length that the win does not exceed, or else one that it cannot be shorter than.
  struct Verdict {
    bool wins;
    int plies;

    Verdict one_ply_earlier() const {
      return {wins, plies == never_wins ? never_wins : std::min(plies + 1, never_wins - 1)};
    }
  };

  // Thrown when the budget is spent.
  struct Spent {};

  WinSearch(G game, const Budget& budget, std::size_t memory_bytes)
      : game_(std::move(game)), budget_(budget), deadline_(budget), table_(memory_bytes) {}

  std::int64_t nodes() const { return nodes_; }

  Verdict ask(const State& state, Seat attacker, int plies) {
    if (const Result result = game_.result(state); result != unfinished)
      return result == attacker ? Verdict{true, 0} : Verdict{false, never_wins};
    WinBounds bounds;
    if constexpr (GuidedGame<G>) bounds = game_.win_bounds(state, {attacker, plies});
    if (bounds.at_least > plies) return {false, bounds.at_least};
    if (bounds.at_most <= plies) return {true, bounds.at_most};
    return look_up(state, attacker, plies);
  }

  // A move that wins within so many plies, for the attacker, or that does not lose, for the
  // defender.
  Move best_move(const State& state, Seat attacker, int plies) {
    const Entry* known = table_.find(key_of(state, attacker));
    return search(state, attacker, plies, known != nullptr ? known->action : no_action).move;
  }

  // Counts a position whose moves are about to be listed.
  void count_node() {
    if (budget_.sims && nodes_ >= *budget_.sims) throw Spent();
    constexpr int stride = 256;
    if (++nodes_ % stride != 0) return;
    if (budget_.sims_so_far != nullptr) *budget_.sims_so_far += stride;
    if (deadline_.passed()) throw Spent();
  }

 private:
  using Entry = WinTable::Entry;

  static constexpr std::int32_t no_action = -1;

  struct Finding {
    Verdict verdict;
    Move move;
  };

  std::uint64_t key_of(const State& state, Seat attacker) const {
    return game_.key(state) + attacker * golden_gamma;
  }

  Verdict look_up(const State& state, Seat attacker, int plies) {
    Entry entry{.key = key_of(state, attacker), .action = no_action, .at_least = 1};
    if (const Entry* known = table_.find(entry.key)) {
      if (known->at_most <= plies) return {true, known->at_most};
      if (known->at_least > plies) return {false, known->at_least};
      entry = *known;
    }
    const std::int64_t nodes_before = nodes_;
    const auto [verdict, move] = search(state, attacker, plies, entry.action);
    (verdict.wins ? entry.at_most : entry.at_least) = verdict.plies;
    entry.action = game_.action(state, move);
    entry.effort = std::bit_width(static_cast<std::uint64_t>(nodes_ - nodes_before));
    table_.store(entry);
    return verdict;
  }

  // The attacker needs one move that wins, and the defender one that does not lose.
  Finding search(const State& state, Seat attacker, int plies, std::int32_t likely_action) {
    count_node();
    const bool attacks = game_.turn(state) == attacker;
    MoveList<G> moves;
    game_.legal_moves(state, moves);
    std::array<int, G::max_moves> order;
    int bound = never_wins;
    if constexpr (GuidedGame<G>) {
      bound = game_.order_for_solver(state, {attacker, plies}, moves, order);
    } else {
      for (int i = 0; i < moves.size(); ++i) order[i] = game_.greedy_score(state, moves[i]);
    }
    if (!attacks) bound = 0;
    for (int i = 0; i < moves.size() && likely_action != no_action; ++i) {
      if (game_.action(state, moves[i]) == likely_action)
        order[i] = std::numeric_limits<int>::max();
    }
    for (int i = 0; i < moves.size(); ++i) {
      // Sorted lazily. Near the horizon, a move is tried sooner than the best one is found.
      if (i < 3 || plies > 4) {
        const auto best = std::max_element(&order[i], order.data() + moves.size()) - order.data();
        std::swap(order[i], order[best]);
        std::swap(moves[i], moves[best]);
      }
      State next = state;
      game_.play(next, moves[i]);
      const Verdict verdict = ask(next, attacker, plies - 1).one_ply_earlier();
      if (verdict.wins == attacks) return {verdict, moves[i]};
      bound = attacks ? std::min(bound, verdict.plies) : std::max(bound, verdict.plies);
    }
    return {{!attacks, bound}, moves[0]};
  }

  G game_;
  Budget budget_;
  Deadline deadline_;
  WinTable table_;
  std::int64_t nodes_ = 0;
};

}  // namespace outback::detail

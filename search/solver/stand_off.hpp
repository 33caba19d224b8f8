#pragma once

#include <unordered_set>
#include <vector>

#include "outback/search/solver/win_search.hpp"

namespace outback::detail {

// Proves that the attacker can never win, in a game that could go on for ever. The proof is a set
// of positions that the attacker cannot leave, and that the defender need not, except to win.
//
// A position is assumed to belong while its moves are tried. If it turns out not to, all that has
// been assumed since is forgotten, since that may rest on it. What is left at the end is closed.
template <Game G>
class StandOff {
 public:
  using State = typename G::State;

  // It looks `plies` ahead of each position for wins, and gives up after about so many nodes.
  StandOff(G game, WinSearch<G>& search, Seat attacker, int plies, std::int64_t nodes)
      : game_(std::move(game)),
        search_(search),
        attacker_(attacker),
        plies_(plies),
        last_node_(search.nodes() + nodes) {}

  bool holds(const State& state) {
    if (is_over(game_, state)) return game_.result(state) != attacker_;
    const std::uint64_t key = game_.key(state);
    if (assumed_.contains(key)) return true;
    if (search_.nodes() > last_node_ || trail_.size() + failed_.size() >= most_positions ||
        failed_.contains(key))
      return false;
    const auto attack = search_.ask(state, attacker_, plies_);
    if (attack.wins) return false;
    if (attack.plies == never_wins || search_.ask(state, 1 - attacker_, plies_).wins) return true;

    const std::size_t assumed_before = trail_.size();
    assumed_.insert(key);
    trail_.push_back(key);
    if (moves_hold(state)) return true;
    for (; trail_.size() > assumed_before; trail_.pop_back()) assumed_.erase(trail_.back());
    failed_.insert(key);
    return false;
  }

 private:
  // This also limits the depth of the recursion.
  static constexpr std::size_t most_positions = 1000;

  bool moves_hold(const State& state) {
    search_.count_node();
    const std::vector<State> children = children_of(state);
    const auto child_holds = [&](const State& child) { return holds(child); };
    if (game_.turn(state) == attacker_) return std::ranges::all_of(children, child_holds);
    // Going back keeps the set small.
    const auto is_assumed = [&](const State& child) { return assumed_.contains(game_.key(child)); };
    return std::ranges::any_of(children, is_assumed) || std::ranges::any_of(children, child_holds);
  }

  std::vector<State> children_of(const State& state) const {
    MoveList<G> moves;
    game_.legal_moves(state, moves);
    sort_greedily(game_, state, moves);
    std::vector<State> children(moves.size(), state);
    for (int i = 0; i < moves.size(); ++i) game_.play(children[i], moves[i]);
    return children;
  }

  G game_;
  WinSearch<G>& search_;
  Seat attacker_;
  int plies_;
  std::int64_t last_node_;
  std::unordered_set<std::uint64_t> assumed_;
  std::vector<std::uint64_t> trail_;  // the same keys, in order
  std::unordered_set<std::uint64_t> failed_;
};

}  // namespace outback::detail

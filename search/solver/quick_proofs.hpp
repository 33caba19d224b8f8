#pragma once

// What the solver can prove with a small part of a tree's budget, added to the tree's findings.

#include "outback/search/solver/solver.hpp"

namespace outback {

// Returns the solver's share, and leaves the tree's in `budget`.
inline Budget take_solver_share(Budget& budget) {
  constexpr std::int64_t fewest_nodes = 20'000;
  constexpr double share_of_time = 0.2;
  Budget share{.stop = budget.stop, .analyse = true};
  if (budget.sims || !budget.ms) share.sims = std::max(fewest_nodes, budget.sims.value_or(0));
  if (budget.ms) {
    share.ms = share_of_time * *budget.ms;
    *budget.ms -= *share.ms;
  }
  return share;
}

// A proof replaces the tree's opinion of a move, and the best move by both comes first. The solver
// takes the moves in the tree's order, so the one that is advised is the one most thoroughly
// tested.
template <Game G>
void add_quick_proofs(const G& game, const View<G>& view, const Budget& share,
                      Decision<typename G::Move>& decision,
                      std::vector<Candidate<typename G::Move>>& candidates) {
  using Entry = Candidate<typename G::Move>;
  const auto is_drawn = [](const std::optional<Proven>& proven) {
    return proven && proven->outcome == Proven::Outcome::draw;
  };
  SolverBot<G> solver(game, std::size_t{32} << 20);
  MoveList<G> order;
  for (const Entry& candidate : candidates) order.push_back(candidate.move);
  const auto solved = solver.decide_in_order(view, share, order);
  const auto proofs = solver.candidates();

  for (Entry& candidate : candidates) {
    if (is_drawn(solved.proven) && candidate.value > 0) candidate.value = 0;
    const auto proof = std::ranges::find(proofs, candidate.move, &Entry::move);
    if (!proof->proven) continue;
    candidate.proven = proof->proven;
    candidate.value = proof->value;
    if (proof->line.size() > 1) candidate.line = proof->line;
  }
  const auto best = std::ranges::max_element(candidates, {}, [&](const Entry& each) {
    // A draw that the tree has proven is no better than a move that it prefers.
    return std::pair(solved.proven && each.move == solved.move,
                     is_drawn(each.proven) ? 0 : preference(each.proven));
  });
  std::rotate(candidates.begin(), best, best + 1);
  const Entry& chosen = candidates[0];
  if (solved.proven) {
    decision.values = solved.values;
    decision.proven = solved.proven;
  } else if (chosen.move != decision.move && chosen.value) {
    decision.values = Values();
    (*decision.values)[view.seat()] = *chosen.value;
    (*decision.values)[1 - view.seat()] = -*chosen.value;
  }
  decision.move = chosen.move;
}

}  // namespace outback

#pragma once

#include "outback/selfplay/bots/bots.hpp"

namespace outback::detail {

// A move that a bot left out, so as not to repeat a board, might have saved the game.
template <Game G>
std::optional<Proven> proof_for_all_moves(const G& game, const View<G>& view,
                                          std::optional<Proven> proven, int candidates) {
  if (!proven || proven->outcome == Proven::Outcome::win) return proven;
  MoveList<G> legal;
  MoveList<G> searched;
  game.legal_moves(view.now(), legal);
  view.fresh_moves(game, searched);
  return legal.size() == std::max(searched.size(), candidates) ? proven : std::nullopt;
}

template <Game G>
Analysis::Candidates spelled(const G& game, const typename G::State& root,
                             const std::vector<Candidate<typename G::Move>>& candidates) {
  Analysis::Candidates all;
  all.reserve(candidates.size());
  for (const auto& [move, visits, value, prior, policy, line, proof] : candidates) {
    std::vector<std::string> steps;
    for (auto state = root; const auto step : line) {
      steps.push_back(game.move_text(state, step));
      game.play(state, step);
    }
    std::string text = steps.empty() ? game.move_text(root, move) : steps[0];
    all.push_back({std::move(text), visits, value, prior, policy, std::move(steps), proof});
  }
  return all;
}

// A decision and its reasons, with moves as text.
template <Game G>
Analysis analysis_of(const G& game, const View<G>& view, const Decision<typename G::Move>& decision,
                     std::vector<Candidate<typename G::Move>> candidates) {
  const auto proven =
      proof_for_all_moves(game, view, decision.proven, static_cast<int>(candidates.size()));
  return {
      .move = game.move_text(view.now(), decision.move),
      .value = decision.values ? std::optional((*decision.values)[view.seat()]) : std::nullopt,
      .sims = decision.sims,
      .candidates = Analysis::when_asked([game, root = view.now(), all = std::move(candidates)] {
        return spelled(game, root, all);
      }),
      .values = decision.values,
      .proven = proven};
}

}  // namespace outback::detail

#pragma once

#include "outback/nn/net_evaluator.hpp"
#include "outback/search/alphabeta.hpp"
#include "outback/search/simple_bots.hpp"
#include "outback/search/tree_bot.hpp"
#include "outback/selfplay/bots.hpp"
#include "outback/selfplay/detail/episode_adapter.hpp"

namespace outback::detail {

template <LearnableGame G>
std::unique_ptr<Bot<G>> make_bot(const G& game, const BotConfig& config) {
  switch (config.kind) {
    case BotKind::random:
      return std::make_unique<RandomBot<G>>(game);
    case BotKind::greedy:
      return std::make_unique<GreedyBot<G>>(game);
    case BotKind::alphabeta:
      if constexpr (FormulaGame<G>) return std::make_unique<AlphaBetaBot<G>>(game);
      break;
    case BotKind::mcts:
      return std::make_unique<TreeBot<G, RolloutEvaluator<G>>>(game, config.search,
                                                               RolloutEvaluator<G>(game));
    case BotKind::net:
      return std::make_unique<TreeBot<G, NetEvaluator<G>>>(game, config.search,
                                                           NetEvaluator<G>(game, config.network));
  }
  refuse("{} cannot play {}", quote(config.label), G::name);
}

// Stands between an episode and a bot, and passes on only the view of the seat to move.
template <LearnableGame G>
class BotOf final : public AnyBot {
 public:
  BotOf(const G& game, const BotConfig& config)
      : game_(game), bot_(make_bot(game, config)), budget_(config.budget) {}

  void new_game(Seat seat, std::uint64_t seed) override {
    rng_ = Rng(seed);
    bot_->new_game(seat, seed);
  }

  std::int64_t play(AnyEpisode& any, bool notes) override {
    Trajectory<G>& trajectory = static_cast<EpisodeOf<G>&>(any).trajectory;
    const auto decision = bot_->decide(trajectory.episode.view(), budget_, rng_);
    if (notes) take_notes(decision, trajectory);
    trajectory.episode.play(decision.move);
    return decision.sims;
  }

  Analysis analyse(const AnyEpisode& any, const Budget& budget) override {
    const auto& typed = static_cast<const EpisodeOf<G>&>(any);
    const View<G> view = typed.trajectory.episode.view();
    require_turn(game_, view.now());
    typed.require_visible_hand();
    const auto decision = bot_->decide(view, budget, rng_);

    Analysis analysis{game_.move_text(view.now(), decision.move), {}, decision.sims, {}};
    if (decision.values) analysis.value = (*decision.values)[view.seat()];
    for (const auto& [move, visits, value, prior, policy, line] : reasons(decision, view)) {
      analysis.candidates.push_back(
          {game_.move_text(view.now(), move), visits, value, prior, policy});
      auto state = view.now();
      for (const Move step : line) {
        analysis.candidates.back().line.push_back(game_.move_text(state, step));
        game_.play(state, step);
      }
    }
    return analysis;
  }

 private:
  using Move = typename G::Move;

  // A bot without a tree puts all its weight on the move it chose.
  std::vector<Candidate<Move>> reasons(const Decision<Move>& decision, const View<G>& view) const {
    auto candidates = bot_->candidates();
    if (!candidates.empty()) return candidates;
    candidates.push_back({decision.move, decision.sims, {}, 1, 1, {decision.move}});
    if (decision.values) candidates[0].value = (*decision.values)[view.seat()];
    return candidates;
  }

  void take_notes(const Decision<Move>& decision, Trajectory<G>& trajectory) const {
    const View<G> view = trajectory.episode.view();
    MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    if (moves.size() == 1) return;
    std::vector<float> policy(moves.size());
    for (const auto& candidate : reasons(decision, view)) {
      policy[std::ranges::find(moves, candidate.move) - moves.begin()] = candidate.policy;
    }
    trajectory.note(decision.values, moves, policy);
  }

  G game_;
  std::unique_ptr<Bot<G>> bot_;
  Budget budget_;
  Rng rng_{0};
};

}  // namespace outback::detail

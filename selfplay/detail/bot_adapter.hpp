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
    case BotKind::ugi:
    case BotKind::own:
      break;
  }
  refuse("{} cannot play {}", quote(config.label), G::name);
}

// Stands between an episode and a bot, and passes on only the view of the seat to move.
template <LearnableGame G>
class BotOf final : public AnyBot {
 public:
  BotOf(const G& game, std::unique_ptr<Bot<G>> bot, const BotConfig& config)
      : game_(game),
        bot_(std::move(bot)),
        budget_(config.budget),
        checked_(config.kind == BotKind::own) {}

  void new_game(const Seating& seating) override {
    rng_ = Rng(seating.seed);
    bot_->new_game(seating.seat, seating.seed);
  }

  std::int64_t play(AnyEpisode& any, const Turn& turn) override {
    Trajectory<G>& trajectory = static_cast<EpisodeOf<G>&>(any).trajectory;
    const auto decision = decide(trajectory.episode.view(), budget_);
    if (turn.notes) trajectory.note(decision.values, reasons(decision, trajectory.episode.view()));
    trajectory.episode.play(decision.move);
    return decision.sims;
  }

  Analysis analyse(const AnyEpisode& any, const Budget& budget) override {
    any.require_decision();
    const View<G> view = static_cast<const EpisodeOf<G>&>(any).trajectory.episode.view();
    const auto decision = decide(view, budget);

    Analysis analysis{
        game_.move_text(view.now(), decision.move), {}, decision.sims, {}, decision.values};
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

  Decision<Move> decide(const View<G>& view, const Budget& budget) {
    const auto decision = bot_->decide(view, budget, rng_);
    if (!checked_) return decision;
    MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    if (std::ranges::count(moves, decision.move) > 0) return decision;
    throw Forfeit(Ending::illegal_move, "its move is not one of legal_moves()");
  }

  // A bot without a tree puts all its weight on the move it chose.
  std::vector<Candidate<Move>> reasons(const Decision<Move>& decision, const View<G>& view) const {
    auto candidates = bot_->candidates();
    if (!candidates.empty()) return candidates;
    candidates.push_back({decision.move, decision.sims, {}, 1, 1, {decision.move}});
    if (decision.values) candidates[0].value = (*decision.values)[view.seat()];
    return candidates;
  }

  G game_;
  std::unique_ptr<Bot<G>> bot_;
  Budget budget_;
  bool checked_;
  Rng rng_{0};
};

}  // namespace outback::detail

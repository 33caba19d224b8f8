#pragma once

// The parts of self-play that need a game's own types.

#include "outback/selfplay/bots/detail/bot_adapter.hpp"
#include "outback/selfplay/training/self_play/detail/context.hpp"

namespace outback::detail {

// A game from the start has its random moves in its record. In an opening they are just more of it.
template <LearnableGame G>
std::unique_ptr<AnyEpisode> self_play_opening(const G& game, SelfPlayContext& context,
                                              std::string_view listed) {
  Rng& rng = context.rng;
  const bool from_start = rng.uniform() < context.settings.play.from_start;
  auto opened =
      std::make_unique<EpisodeOf<G>>(game, from_start       ? game.start(rng)
                                           : listed.empty() ? game.opening(rng)
                                                            : game.parse_position(listed));
  MoveList<G> moves;
  for (auto left = rng.below(context.settings.play.random_moves + 1); left > 0; --left) {
    auto next = opened->trajectory.episode.state();
    game.legal_moves(next, moves);
    if (moves.empty()) break;
    const auto move = rng.pick(moves);
    game.play(next, move);
    if (!is_over(game, next)) opened->trajectory.play_unsampled(move);
  }
  return from_start ? std::move(opened) : opened->snapshot(std::nullopt);
}

// A `net` or an `mcts` in self-play, which notes its findings as targets. It keeps nothing between
// moves, so several seats can share it.
template <LearnableGame G, class E>
class SelfPlayBot final : public TreeBotOf<G, E> {
 public:
  SelfPlayBot(const G& game, const BotConfig& config, SelfPlayContext& context,
              const std::shared_ptr<const Network>& network)
      : TreeBotOf<G, E>(game, config),
        context_(context),
        network_(network),
        policy_memory_(static_cast<float>(context.settings.targets.policy_memory)),
        // Otherwise neither the choice nor the target would use the root's evaluation.
        evaluates_root_(!uses_network || !HiddenGame<G> || policy_memory_ != 0 ||
                        config.search.prior_weight != 0),
        race_moves_(config.search.race_moves) {}

  void new_game(const AnyBot::Seating& seating) override {
    TreeBotOf<G, E>::new_game(seating);
    search().tree().known_reply = nullptr;
    if (std::ranges::any_of(context_.fixed, std::identity(), &SelfPlayContext::FixedPlayer::bot))
      search().tree().known_reply = [this](const Leaf<G>& leaf) { return fixed_reply(leaf); };
  }

  std::int64_t play(AnyEpisode& any, const AnyBot::Turn& /*turn*/) override {
    Trajectory<G>& trajectory = trajectory_of<G>(any);
    const auto decision = search().decision();
    if (search().is_searched()) {
      const Root& root = search().tree().root();
      make_policy_target(root.moves(), policy_memory_, policy_);
      trajectory.note(root.expected_values(policy_), search().tree().moves(), policy_);
      if (is_long_)
        trajectory.note_long_search(HiddenGame<G> ? values_without_luck(root.moves())
                                                  : std::vector<ValueAfter>());
    }
    trajectory.episode.play(decision.move);
    context_.rng_after_last_move = context_.rng;
    return decision.sims;
  }

 private:
  using TreeBotOf<G, E>::search;
  using TreeBotOf<G, E>::uses_network;

  void begin(Trajectory<G>& trajectory, const Budget& usual) override {
    const View<G> view = trajectory.episode.view();
    if constexpr (uses_network) search().evaluator().use(network_);
    is_long_ = context_.long_sims > usual.sims.value_or(most_sims) &&
               context_.rng.uniform() < context_.settings.long_search.share;
    search().begin(view, is_long_ ? long_budget(view, usual) : usual, evaluates_root_);
    policy_.assign(search().tree().moves().size(), 0);
    awaits_root_ = search().is_searched() && evaluates_root_;
  }

  bool advance(Trajectory<G>& trajectory) override {
    if constexpr (uses_network) {
      search().evaluator().use(network_);
      if (!search().start(context_.rng)) return false;
      if (std::exchange(awaits_root_, false)) {
        trajectory.keep_encoding(search().evaluator().first_query());
        policy_ = search().evaluator().first_query().move_logits;
      }
    }
    return search().advance(context_.rng);
  }

  // With hidden hands every move in the race gets equally many simulations, so that their luck
  // cancels.
  Budget long_budget([[maybe_unused]] const View<G>& view, Budget budget) const {
    budget.sims = context_.long_sims;
    if constexpr (HiddenGame<G>) {
      MoveList<G> moves;
      view.fresh_moves(this->game_, moves);
      const auto each = std::max<std::int64_t>(context_.long_sims / race_moves_, 1);
      budget.sims =
          moves.size() > 1 ? moves.size() + each * std::min(moves.size(), race_moves_) : 0;
    }
    return budget;
  }

  // A best response must search for the moves that its rival would really make.
  std::optional<typename G::Move> fixed_reply(const Leaf<G>& leaf) const {
    const auto& [bot, budget] = context_.fixed[leaf.viewer];
    if (bot == nullptr) return std::nullopt;
    return read_move(this->game_, leaf.state,
                     bot->analyse(EpisodeOf<G>(this->game_, leaf.state), budget).move);
  }

  SelfPlayContext& context_;
  const std::shared_ptr<const Network>& network_;
  float policy_memory_;
  bool evaluates_root_;
  int race_moves_;

  bool is_long_ = false;
  bool awaits_root_ = false;
  std::vector<float> policy_;  // the head start's logits, until the search is over
};

}  // namespace outback::detail

#pragma once

// Where a game's templates are instantiated. Include it in one source file.

#include "outback/search/plan/planner.hpp"
#include "outback/selfplay/bench/detail/workloads.hpp"
#include "outback/selfplay/bots/detail/bot_adapter.hpp"
#include "outback/selfplay/bots/detail/outside_bot.hpp"
#include "outback/selfplay/training/self_play/detail/search.hpp"

namespace outback {

// A bot that a program adds to a game. Keys named `sims`, `depth` and `ms` arrive in its Budget,
// and its constructor reads any others from the Spec.
template <class B, class G>
concept OwnBot =
    std::derived_from<B, Bot<G>> && std::constructible_from<B, const G&, const Spec&> && requires {
      { B::name } -> std::convertible_to<std::string_view>;
      { B::summary } -> std::convertible_to<std::string_view>;
      { B::keys } -> std::convertible_to<std::span<const Key>>;
    };

namespace detail {

template <class... Bots>
std::span<const BotEntry> own_bot_entries() {
  static const std::vector<BotEntry> entries = [] {
    std::vector<BotEntry> listed{
        {BotKind::own, Bots::name, Bots::summary, {Bots::keys.begin(), Bots::keys.end()}}...};
    for (BotEntry& entry : listed) entry.keys.push_back(bot_name_key);
    return listed;
  }();
  return entries;
}

template <LearnableGame G, class... Bots>
class GameOf final : public AnyGame {
 public:
  explicit GameOf(const G& game)
      : game_(game),
        facts_{std::string(Spec(game.spec()).name()),
               game.spec(),
               game.seats(),
               game.teams(),
               HiddenGame<G>,
               FormulaGame<G>,
               signature_of(game),
               Encoder<G>::training_defaults,
               own_bot_entries<Bots...>(),
               sparse_search(game),
               cast_of(game),
               CappedGame<G>,
               PlannableGame<G>} {}

  const Facts& facts() const override { return facts_; }

  std::shared_ptr<const AnyGame> under_rules(std::string_view text) const override {
    const Spec spec(text);
    if (spec.name() != G::name) refuse("{} is not a kind of {}", quote(text), G::name);
    spec.check_keys(G::keys);
    return std::make_shared<GameOf>(G(spec));
  }

  std::unique_ptr<AnyEpisode> episode(std::string_view position,
                                      std::uint64_t seed) const override {
    Rng rng(seed);
    const bool fresh = lowercase(trim(position)) == "startpos";
    return std::make_unique<EpisodeOf<G>>(
        game_, fresh ? game_.start(rng) : read_position(game_, position));
  }

  std::unique_ptr<AnyEpisode> opening(std::uint64_t seed) const override {
    Rng rng(seed);
    return std::make_unique<EpisodeOf<G>>(game_, game_.opening(rng));
  }

  std::unique_ptr<AnyBot> bot(const BotConfig& config) const override {
    if (config.make) return config.make();
    if (config.kind == BotKind::ugi) return ugi::make_outside_bot(facts_, config);
    if (config.kind != BotKind::own) return make_bot(game_, config);
    return std::make_unique<BotOf<G>>(game_, own_bot(Spec(config.recipe.text)), config);
  }

  RacePlan plan([[maybe_unused]] const AnyEpisode& episode,
                [[maybe_unused]] const PlanLimits& limits,
                [[maybe_unused]] const ParallelFor& parallel) const override {
    RacePlan plan;
    if constexpr (PlannableGame<G>) {
      const auto solitaire = game_.solitaire(trajectory_of<G>(episode).episode.state());
      const auto [moves, optimal] = find_plan<G>(solitaire, limits, parallel);
      plan = {.moves = {}, .positions = {episode.position()}, .optimal = optimal};
      for (auto position = solitaire.start(); const auto move : moves) {
        plan.moves.push_back(game_.move_text(solitaire.state(position), move));
        position = solitaire.after(position, move);
        plan.positions.push_back(game_.position_text(solitaire.state(position)));
      }
    }
    return plan;
  }

  std::unique_ptr<AnyBot> self_play_bot(
      const BotConfig& config, SelfPlayContext& context,
      const std::shared_ptr<const Network>& network) const override {
    if (config.kind == BotKind::mcts)
      return std::make_unique<SelfPlayBot<G, RolloutEvaluator<G>>>(game_, config, context, network);
    return std::make_unique<SelfPlayBot<G, NetEvaluator<G>>>(game_, config, context, network);
  }

  std::unique_ptr<AnyEpisode> self_play_opening(SelfPlayContext& context,
                                                std::string_view listed) const override {
    return detail::self_play_opening(game_, context, listed);
  }

  void rebuild_features(GameData& data) const override {
    const auto replayed = replay_whole(*this, data.record);
    detail::rebuild_features(trajectory_of<G>(*replayed).episode, data);
  }

  Workload workload(Engine part, const std::shared_ptr<const Network>& network,
                    std::uint64_t seed) const override {
    return make_workload(game_, part, network, seed);
  }

 private:
  std::unique_ptr<Bot<G>> own_bot(const Spec& spec) const {
    std::unique_ptr<Bot<G>> bot;
    ((spec.name() == Bots::name ? bot.reset(new Bots(game_, spec)) : void()), ...);
    if (!bot) refuse("{} cannot play {}", quote(spec.name()), G::name);
    return bot;
  }

  G game_;
  Facts facts_;
};

}  // namespace detail

// The game for run_cli() or make_game(), with any bots besides those that every game has.
template <LearnableGame G, OwnBot<G>... Bots>
GameEntry game_entry() {
  return {
      G::name, G::summary, G::keys,
      // NOLINTNEXTLINE(performance-unnecessary-value-param): some games add to it.
      [](Spec spec, [[maybe_unused]] std::string_view position) -> std::shared_ptr<const AnyGame> {
        if constexpr (requires { G::infer_options(spec, position); }) {
          G::infer_options(spec, position);
        }
        return std::make_shared<detail::GameOf<G, Bots...>>(G(spec));
      },
      detail::own_bot_entries<Bots...>()};
}

}  // namespace outback

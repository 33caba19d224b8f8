#pragma once

// Where a game's templates are instantiated. Include it in one source file.

#include "outback/selfplay/detail/bot_adapter.hpp"
#include "outback/selfplay/detail/self_player.hpp"
#include "outback/selfplay/detail/workloads.hpp"
#include "outback/selfplay/ugi/outside_bot.hpp"

namespace outback {
namespace detail {

template <LearnableGame G>
class GameOf final : public AnyGame {
 public:
  explicit GameOf(const G& game)
      : game_(game), facts_{std::string(G::name), game.spec(),
                            game.seats(),         game.teams(),
                            HiddenGame<G>,        FormulaGame<G>,
                            signature_of(game),   Encoder<G>::training_defaults} {}

  const Facts& facts() const override { return facts_; }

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
    if (config.kind == BotKind::ugi) return ugi::make_outside_bot(facts_, config);
    return std::make_unique<BotOf<G>>(game_, config);
  }

  std::unique_ptr<SelfPlayer> self_player(const TrainSettings& settings,
                                          std::span<const std::string> openings) const override {
    return std::make_unique<SelfPlayerOf<G>>(game_, settings, openings);
  }

  void rebuild_features(GameData& data) const override {
    const auto replayed = replay(*this, data.record, data.record.moves.size());
    detail::rebuild_features(static_cast<EpisodeOf<G>&>(*replayed).trajectory.episode, data);
  }

  Workload workload(Engine part, const std::shared_ptr<const Network>& network,
                    std::uint64_t seed) const override {
    return make_workload(game_, part, network, seed);
  }

 private:
  G game_;
  Facts facts_;
};

}  // namespace detail

template <LearnableGame G>
GameEntry game_entry() {
  return {
      G::name, G::summary, G::keys,
      // NOLINTNEXTLINE(performance-unnecessary-value-param): some games add to it.
      [](Spec spec, [[maybe_unused]] std::string_view position) -> std::shared_ptr<const AnyGame> {
        if constexpr (requires { G::infer_options(spec, position); }) {
          G::infer_options(spec, position);
        }
        return std::make_shared<detail::GameOf<G>>(G(spec));
      }};
}

}  // namespace outback

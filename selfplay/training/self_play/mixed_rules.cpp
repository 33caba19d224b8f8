#include "outback/selfplay/training/self_play/mixed_rules.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

std::unique_ptr<SelfPlayer> planned_player(const AnyGame& game, const SelfPlayPlan& plan) {
  return game.self_player(plan.settings, plan.openings,
                          {plan.recorded, plan.against, plan.fixed_partner});
}

class MixedRulesPlayer final : public SelfPlayer {
 public:
  MixedRulesPlayer(const AnyGame& game, const SelfPlayPlan& plan)
      : games_(games_in_turn(game, plan.settings)) {
    for (const auto& each : games_) players_.push_back(planned_player(*each, plan));
  }

  void begin(std::int64_t number) override { begin_against(number, nullptr); }
  void begin_against(std::int64_t number, std::shared_ptr<const Network> past) override {
    playing_ = players_[number % players_.size()].get();
    playing_->begin_against(number, std::move(past));
  }
  void stop_on(const std::atomic<bool>* stop) override {
    for (const auto& player : players_) player->stop_on(stop);
  }
  bool advance(Query& query) override { return playing_->advance(query); }
  const Network* network() const override { return playing_->network(); }
  GameData finish() override { return playing_->finish(); }

 private:
  std::vector<std::shared_ptr<const AnyGame>> games_;
  std::vector<std::unique_ptr<SelfPlayer>> players_;  // for each of those
  SelfPlayer* playing_ = nullptr;
};

}  // namespace

std::vector<std::shared_ptr<const AnyGame>> games_in_turn(const AnyGame& game,
                                                          const TrainSettings& settings) {
  constexpr std::size_t most = 64;
  if (settings.play.rules.size() > most) refuse("play.rules may list {} games at most", most);
  std::vector<std::shared_ptr<const AnyGame>> games;
  for (const std::string& text : settings.play.rules) {
    const AnyGame::Facts& facts =
        games.emplace_back(in_context("play.rules", [&] { return game.under_rules(text); }))
            ->facts();
    if (facts.teams != game.facts().teams || !facts.signature.same_features(game.facts().signature))
      refuse("play.rules: a network for {} cannot play {}", game.facts().spec, quote(text));
  }
  return games;
}

std::unique_ptr<SelfPlayer> make_self_player(const AnyGame& game, const SelfPlayPlan& plan) {
  if (plan.settings.play.rules.empty()) return planned_player(game, plan);
  return std::make_unique<MixedRulesPlayer>(game, plan);
}

}  // namespace outback

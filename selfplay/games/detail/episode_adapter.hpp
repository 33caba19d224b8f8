#pragma once

#include "outback/engine/perft.hpp"
#include "outback/selfplay/games/any_game.hpp"
#include "outback/selfplay/games/detail/deal_luck.hpp"
#include "outback/selfplay/games/detail/display.hpp"
#include "outback/selfplay/games/detail/reading.hpp"
#include "outback/selfplay/games/detail/trajectory.hpp"

namespace outback::detail {

template <LearnableGame G>
class EpisodeOf final : public AnyEpisode {
 public:
  EpisodeOf(const G& game, const typename G::State& start) : trajectory(game, start) {}
  EpisodeOf(const EpisodeOf& other) : trajectory(other.trajectory) {}
  EpisodeOf& operator=(const EpisodeOf&) = delete;

  const AnyDisplay& display() const override { return display_; }
  std::string position() const override { return game().position_text(state()); }
  Seat turn() const override { return game().turn(state()); }
  Result result() const override { return game().result(state()); }
  bool is_stand_off() const override { return trajectory.episode.is_stand_off(); }
  bool awaits_deal() const override { return outback::awaits_deal(game(), state()); }

  bool is_complete() const override {
    for (Seat seat = 0; seat < game().seats(); ++seat) {
      if (!knows_hand(game(), state(), seat)) return false;
    }
    return true;
  }

  std::vector<LegalMove> legal_moves() const override {
    require_visible_hand(game(), state());
    MoveList<G> moves;
    game().legal_moves(state(), moves);
    std::vector<LegalMove> listed;
    for (const auto move : moves) {
      auto next = state();
      game().play(next, move);
      listed.push_back({game().move_text(state(), move), game().position_text(next)});
    }
    return listed;
  }

  std::vector<std::uint64_t> perft(int depth, const PerftProgress& progress) const override {
    if (!is_complete()) refuse("perft needs every hand, and this position hides some");
    return outback::perft(game(), state(), depth, progress);
  }

  std::unique_ptr<AnyEpisode> snapshot(std::optional<Seat> viewer) const override {
    return std::make_unique<EpisodeOf>(game(),
                                       viewer ? as_seen_by(game(), state(), *viewer) : state());
  }

  Seen seen() const override {
    const View<G> view = trajectory.episode.view();
    Seen seen{game().position_text(view.origin()), {}, game().position_text(view.now())};
    auto position = view.origin();
    for (const auto move : view.history()) {
      seen.moves.push_back(game().move_text(position, move));
      game().play(position, move);
    }
    return seen;
  }

  void require_decision() const override {
    require_turn(game(), state());
    require_visible_hand(game(), state());
  }

  std::string spelling(std::string_view move) const override {
    return game().move_text(state(), read_move(game(), state(), move));
  }

  void play_as_target(std::string_view text) override {
    const auto move = read_move(game(), state(), text);
    trajectory.note({}, {{.move = move, .policy = 1}});
    trajectory.episode.play(move);
  }
  void play(std::string_view move) override {
    trajectory.episode.play(read_move(game(), state(), move));
  }
  void deal_if_due(std::uint64_t seed) override { trajectory.episode.deal_if_due(seed); }
  void accept_deal(std::string_view position) override {
    if constexpr (HiddenGame<G>) {
      auto dealt = state();
      game().copy_deal(dealt, read_position(game(), position));
      if (game().position_text(dealt) != game().position_text(read_position(game(), position))) {
        refuse("the deal {} does not follow from the moves before it", quote(position));
      }
      trajectory.episode.accept_deal(dealt);
    }
  }

  void write_moves(GameRecord& record) const override {
    detail::write_moves(trajectory.episode, record);
  }
  GameData data(const TargetSettings& settings, std::uint64_t seed, Seats sampled,
                bool with_views) const override {
    return trajectory.data(settings, seed, sampled, with_views);
  }
  std::vector<float> save_progress() const override { return trajectory.save(); }
  void restore_progress(std::span<const float> progress, std::uint64_t deal_seed) override {
    trajectory.restore(progress, deal_seed);
  }
  std::vector<double> luck([[maybe_unused]] const DealJudges& judges,
                           [[maybe_unused]] std::uint64_t seed) const override {
    if constexpr (HiddenGame<G>) return DealLuck<G>(game(), judges).of(trajectory.episode, seed);
    return {};
  }

  Trajectory<G> trajectory;

 private:
  const G& game() const { return trajectory.episode.game(); }
  const typename G::State& state() const { return trajectory.episode.state(); }

  DisplayOf<G> display_{trajectory.episode};
};

// An episode must have come from the same game's AnyGame.
template <LearnableGame G, class Any>
auto& trajectory_of(Any& episode) {
  using Typed = std::conditional_t<std::is_const_v<Any>, const EpisodeOf<G>, EpisodeOf<G>>;
  assert(dynamic_cast<Typed*>(&episode) != nullptr);
  return static_cast<Typed&>(episode).trajectory;
}

}  // namespace outback::detail

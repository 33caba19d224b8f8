#pragma once

#include <algorithm>

#include "outback/engine/base/text.hpp"
#include "outback/engine/perft.hpp"
#include "outback/selfplay/games/any_game.hpp"
#include "outback/selfplay/games/detail/deal_luck.hpp"
#include "outback/selfplay/games/detail/trajectory.hpp"

namespace outback::detail {

template <Game G>
typename G::State read_position(const G& game, std::string_view text) {
  return in_context("the position " + quote(text), [&] {
    require_short_text(text);
    return game.parse_position(text);
  });
}

// Says why the game has no next move, if it has none.
template <Game G>
void require_turn(const G& game, const typename G::State& state) {
  if (is_over(game, state)) refuse("the game is over");
  if (awaits_deal(game, state))
    refuse("every hand is empty, so the next step is a deal, not a move");
}

// A `_` stands for a space, as in UGI.
template <Game G>
typename G::Move read_move(const G& game, const typename G::State& state, std::string_view text) {
  return in_context("the move " + quote(text), [&] {
    require_short_text(text);
    require_turn(game, state);
    std::string spaced(text);
    std::ranges::replace(spaced, '_', ' ');
    return game.parse_move(state, spaced);
  });
}

template <LearnableGame G>
class EpisodeOf final : public AnyEpisode {
 public:
  EpisodeOf(const G& game, const typename G::State& start) : trajectory(game, start) {}

  std::string position() const override { return game().position_text(state()); }
  Seat turn() const override { return game().turn(state()); }
  Result result() const override { return game().result(state()); }
  bool awaits_deal() const override { return outback::awaits_deal(game(), state()); }

  std::string picture([[maybe_unused]] Ink ink) const override {
    if constexpr (ShownGame<G>) {
      return game().picture(state(), ink);
    } else {
      return game().picture(state());
    }
  }

  std::optional<Scene> scene() const override {
    if constexpr (ShownGame<G>) return game().scene(state());
    return std::nullopt;
  }

  bool is_complete() const override {
    for (Seat seat = 0; seat < game().seats(); ++seat) {
      if (!knows(seat)) return false;
    }
    return true;
  }

  std::vector<LegalMove> legal_moves() const override {
    require_visible_hand();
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

  std::vector<Gesture> gestures() const override {
    require_visible_hand();
    std::vector<Gesture> listed;
    for (const auto move : game().reference_moves(state())) {
      listed.push_back({game().move_text(state(), move), paths_of(move)});
      if constexpr (has_other_gestures)
        std::ranges::move(game().other_gestures(state(), move), std::back_inserter(listed));
    }
    return listed;
  }

  std::vector<Path> paths(std::string_view move) const override {
    const auto other = other_gesture(move);
    return other ? other->paths : paths_of(read_move(game(), state(), move));
  }

  Story story(std::string_view move, std::optional<Seat> listener) const override {
    if constexpr (has_other_gestures) {
      if (const auto other = other_gesture(move))
        return game().story(state(), *other, cast_of(game(), listener));
    }
    return story_of(game(), state(), read_move(game(), state(), move), listener);
  }

  std::unique_ptr<AnyEpisode> snapshot(std::optional<Seat> viewer) const override {
    return std::make_unique<EpisodeOf>(game(),
                                       viewer ? as_seen_by(game(), state(), *viewer) : state());
  }

  std::vector<Holding> holdings() const override {
    if constexpr (requires(const typename G::Sampler sampler) { sampler.holdings(); }) {
      const View<G> view = trajectory.episode.view();
      typename G::Sampler sampler;
      sampler.observe(game(), view.origin(), view.history());
      return sampler.holdings();
    }
    return {};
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
    require_visible_hand();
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
  GameData data(const TargetSettings& settings, std::uint64_t seed) const override {
    return trajectory.data(settings, seed, true);
  }
  std::vector<double> luck([[maybe_unused]] const DealJudges& judges,
                           [[maybe_unused]] std::uint64_t seed) const override {
    if constexpr (HiddenGame<G>) return DealLuck<G>(game(), judges).of(trajectory.episode, seed);
    return {};
  }

  Trajectory<G> trajectory;

 private:
  static constexpr bool has_other_gestures =
      requires(const G game, typename G::State state, typename G::Move move) {
        game.other_gestures(state, move);
      };

  // The one that is written just so, if the move is not made in its usual way.
  std::optional<Gesture> other_gesture([[maybe_unused]] std::string_view text) const {
    if constexpr (has_other_gestures) {
      for (Gesture& other : game().other_gestures(state(), read_move(game(), state(), text))) {
        if (other.move == text) return std::move(other);
      }
    }
    return std::nullopt;
  }

  void require_visible_hand() const {
    if (result() != unfinished || knows(turn())) return;
    refuse("seat {} is to move, and this view hides its hand", turn());
  }

  std::vector<Path> paths_of([[maybe_unused]] typename G::Move move) const {
    if constexpr (ShownGame<G>) return game().paths(state(), move);
    return {};
  }

  const G& game() const { return trajectory.episode.game(); }
  const typename G::State& state() const { return trajectory.episode.state(); }

  bool knows([[maybe_unused]] Seat seat) const {
    if constexpr (HiddenGame<G>) {
      return game().knows(state(), seat);
    } else {
      return true;
    }
  }
};

}  // namespace outback::detail

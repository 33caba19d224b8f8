#pragma once

#include "outback/selfplay/games/any_game.hpp"
#include "outback/selfplay/games/detail/reading.hpp"

namespace outback::detail {

template <Game G>
class DisplayOf final : public AnyDisplay {
 public:
  explicit DisplayOf(const Episode<G>& episode) : episode_(episode) {}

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

  std::vector<Gesture> gestures() const override {
    require_visible_hand(game(), state());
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

  std::vector<Holding> holdings() const override {
    if constexpr (requires(const typename G::Sampler sampler) { sampler.holdings(); }) {
      const View<G> view = episode_.view();
      typename G::Sampler sampler;
      sampler.observe(game(), view.origin(), view.history());
      return sampler.holdings();
    }
    return {};
  }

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

  std::vector<Path> paths_of([[maybe_unused]] typename G::Move move) const {
    if constexpr (ShownGame<G>) return game().paths(state(), move);
    return {};
  }

  const G& game() const { return episode_.game(); }
  const typename G::State& state() const { return episode_.state(); }

  const Episode<G>& episode_;
};

}  // namespace outback::detail

#pragma once

// Positions and moves from outside. Each of these throws an InputError that says what is wrong.

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/episode.hpp"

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

template <Game G>
bool knows_hand([[maybe_unused]] const G& game, [[maybe_unused]] const typename G::State& state,
                [[maybe_unused]] Seat seat) {
  if constexpr (HiddenGame<G>) return game.knows(state, seat);
  return true;
}

template <Game G>
void require_visible_hand(const G& game, const typename G::State& state) {
  if (is_over(game, state) || knows_hand(game, state, game.turn(state))) return;
  refuse("seat {} is to move, and this view hides its hand", game.turn(state));
}

}  // namespace outback::detail

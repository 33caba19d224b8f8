#pragma once

// What a game must provide. docs/library.md walks through it.

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "outback/engine/base/fixed_vector.hpp"
#include "outback/engine/base/random.hpp"
#include "outback/engine/base/spec.hpp"

namespace outback {

inline constexpr int max_seats = 4;
// The most that a `max-turns` option may be.
inline constexpr int most_turns = 1'000'000;

// Seat s plays for team s % teams(). Where nobody has a partner, each seat is its own team.
using Seat = int;
using Team = int;

// The winning team, or one of these two.
using Result = std::int8_t;
inline constexpr Result drawn = max_seats;
inline constexpr Result unfinished = -1;

// Each seat's expected result, from -1 for a sure loss to 1 for a sure win.
using Values = std::array<float, max_seats>;

// Move generators may store whole vectors, and so scribble on this many moves past the last one.
inline constexpr int move_list_slack = 32;

template <class G>
using MoveList = FixedVector<typename G::Move, G::max_moves + move_list_slack>;

// An object of type G holds the options in force. A State is a position, and a Move has meaning
// only in the State that it was made for.
template <class G>
concept Game =
    std::is_trivially_copyable_v<typename G::State> &&
    std::is_trivially_copyable_v<typename G::Move> && std::equality_comparable<typename G::Move> &&
    std::constructible_from<G, const Spec&> &&
    requires(const G game, typename G::State state, typename G::Move move, MoveList<G> moves,
             Rng rng, std::string_view text) {
      { G::name } -> std::convertible_to<std::string_view>;
      { G::summary } -> std::convertible_to<std::string_view>;
      { G::keys } -> std::convertible_to<std::span<const Key>>;
      { G::max_moves } -> std::convertible_to<int>;
      // The name with every option that differs from its default.
      { game.spec() } -> std::same_as<std::string>;
      { game.seats() } -> std::same_as<int>;
      { game.teams() } -> std::same_as<int>;

      { game.start(rng) } -> std::same_as<typename G::State>;
      // Where matches and self-play begin, so that their games differ.
      { game.opening(rng) } -> std::same_as<typename G::State>;
      { game.turn(state) } -> std::same_as<Seat>;
      { game.result(state) } -> std::same_as<Result>;
      // Replaces the list with one move for each distinct resulting position.
      game.legal_moves(state, moves);
      game.play(state, move);
      // A hash of the position.
      { game.key(state) } -> std::same_as<std::uint64_t>;
      // A number for the move, distinct within its position and the same in every release.
      { game.action(state, move) } -> std::same_as<std::int32_t>;

      // The `greedy` yardstick plays a move with the highest score.
      { game.greedy_score(state, move) } -> std::same_as<int>;

      // Parsing throws an InputError that names the rule broken.
      { game.parse_position(text) } -> std::same_as<typename G::State>;
      { game.parse_move(state, text) } -> std::same_as<typename G::Move>;
      { game.position_text(state) } -> std::same_as<std::string>;
      { game.move_text(state, move) } -> std::same_as<std::string>;
      { game.picture(state) } -> std::same_as<std::string>;
      // Every legal move by the plain rules, duplicates allowed: the tests' reference.
      { game.reference_moves(state) } -> std::same_as<std::vector<typename G::Move>>;
    };

// A game of deals and private hands. Moves are public, and a deal makes earlier ones irrelevant.
template <class G>
concept HiddenGame =
    Game<G> && requires(const G game, typename G::State state, Seat seat, Rng rng,
                        typename G::Sampler sampler, std::span<const typename G::Move> moves) {
      { game.awaits_deal(state) } -> std::same_as<bool>;
      game.deal(state, rng);
      // Makes the deal that the second state shows, for replaying a record.
      game.copy_deal(state, state);
      // Erases what `seat` cannot see. Moves can still be played on what is left.
      game.hide(state, seat);
      // Whether the state holds all that `seat` can see.
      { game.knows(state, seat) } -> std::same_as<bool>;
      // Takes in a view of the last deal and the moves since, then draws states that fit them.
      sampler.observe(game, state, moves);
      { std::as_const(sampler).sample(rng) } -> std::same_as<typename G::State>;
    };

// A game with a formula for `alphabeta`: how good the state is for a seat, within +-2^29.
template <class G>
concept FormulaGame =
    Game<G> && !HiddenGame<G> && requires(const G game, typename G::State state, Seat seat) {
      { game.formula(state, seat) } -> std::same_as<int>;
    };

// A game in which boards can recur. Bots avoid producing the same one twice.
template <class G>
concept RepeatingGame = Game<G> && G::can_repeat;

// A game that is drawn only when its State's `plies_left` runs out. A draw is then a game that was
// cut short, which results and environments report as such.
template <class G>
concept CappedGame = Game<G> && G::has_move_cap && requires(typename G::State state) {
  { state.plies_left } -> std::convertible_to<int>;
};

// What `solver` asks of a position: can this seat force a win within so many plies?
struct WinQuestion {
  Seat attacker;
  int plies;
};

// In place of a count of plies to a win: there will be none.
inline constexpr int never_wins = 255;

// On the plies that the attacker needs to force a win.
struct WinBounds {
  int at_least = 1;
  int at_most = never_wins;
};

// A game that helps `solver`, which works without help but sees less far. Both members are called
// only with two seats, in a game that is not over, and must ignore any cap on moves.
template <class G>
concept GuidedGame =
    Game<G> && requires(const G game, typename G::State state, WinQuestion question,
                        MoveList<G> moves, std::span<int> order) {
      // Any true bounds. The question tells which are worth working for.
      { game.win_bounds(state, question) } -> std::same_as<WinBounds>;
      // Scores the legal moves, higher for those to try sooner. It may first remove moves of the
      // attacker's that cannot win in time, but not all. It returns the fewest plies that one of
      // those could win in, or else `never_wins`.
      { game.order_for_solver(state, question, moves, order) } -> std::same_as<int>;
    };

// A race that `plan` can plan. Its Solitaire is the mover's race while the others stand still.
template <class G>
concept PlannableGame =
    Game<G> && !HiddenGame<G> &&
    requires(const G game, typename G::State state, typename G::Move move, MoveList<G> moves,
             const typename G::Solitaire solitaire, typename G::Solitaire::Position position) {
      // Throws an InputError if the position cannot be planned.
      { game.solitaire(state) } -> std::same_as<typename G::Solitaire>;
      { solitaire.start() } -> std::same_as<decltype(position)>;
      solitaire.list_moves(position, moves);
      { solitaire.after(position, move) } -> std::same_as<decltype(position)>;
      { solitaire.key(position) } -> std::same_as<std::uint64_t>;
      // Never more than the moves that are needed, and zero only at the finish.
      { solitaire.fewest_moves(position) } -> std::same_as<int>;
      // A positive guess at how far the finish is, and a quicker guess at what a move adds to it.
      { solitaire.cost(position) } -> std::same_as<float>;
      { solitaire.rough_change(position, move) } -> std::same_as<float>;
      // The whole position, in which it is the planner's turn unless the game is over.
      { solitaire.state(position) } -> std::same_as<typename G::State>;
    };

// A game that random play does not finish. Its playouts are greedy.
template <class G>
concept GreedyPlayoutGame = Game<G> && G::greedy_playouts;

template <Game G>
bool is_over(const G& game, const typename G::State& state) {
  return game.result(state) != unfinished;
}

template <Game G>
bool awaits_deal(const G& game, const typename G::State& state) {
  if constexpr (HiddenGame<G>) {
    return game.awaits_deal(state);
  } else {
    return false;
  }
}

template <Game G>
typename G::State as_seen_by(const G& game, typename G::State state, Seat seat) {
  if constexpr (HiddenGame<G>) game.hide(state, seat);
  return state;
}

// A win scores 1, and a draw an equal share of that.
constexpr double score_of(Result result, Team team, int teams) {
  if (result == drawn) return 1.0 / teams;
  return result == team ? 1 : 0;
}

template <Game G>
Values values_of(const G& game, Result result) {
  Values values{};
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    values[seat] = static_cast<float>(2 * score_of(result, seat % game.teams(), game.teams()) - 1);
  }
  return values;
}

}  // namespace outback

#pragma once

#include <algorithm>
#include <limits>

#include "outback/engine/billabong/detail/movegen.hpp"
#include "outback/engine/billabong/endgame.hpp"
#include "outback/engine/billabong/solitaire.hpp"
#include "outback/engine/billabong/state.hpp"
#include "outback/engine/game.hpp"
#include "outback/engine/story.hpp"

namespace outback {

// The kangaroo race. docs/billabong.md has the rules and the notation.
class Billabong {
 public:
  using State = billabong::State;
  using Move = billabong::Move;
  using Solitaire = billabong::Solitaire;

  static constexpr std::string_view name = "billabong";
  static constexpr std::string_view summary = "a kangaroo race of chained jumps around a lake";
  static constexpr std::array<Key, 2> keys{{
      {"players", "2", "2, 3 or 4"},
      {"max-turns", "200", "race moves for each player before a draw"},
  }};
  static constexpr auto seat_names = seat_colours;
  static constexpr int max_moves = billabong::max_moves;
  static constexpr bool has_move_cap = true;
  static constexpr bool can_repeat = true;
  static constexpr bool greedy_playouts = true;

  explicit Billabong(const Spec& spec);
  // A position's colours set the number of players, where `spec` leaves that open.
  static void infer_options(Spec& spec, std::string_view position);

  std::string spec() const;
  int seats() const { return players_; }
  int teams() const { return players_; }

  State start(Rng& /*rng*/) const { return empty_board(); }
  State opening(Rng& rng) const;
  static Seat turn(const State& state) { return state.turn; }
  static void set_turn(State& state, Seat seat) { state.turn = seat; }
  static Result result(const State& state) { return state.result; }
  static bool is_setting_up(const State& state) { return state.to_place > 0; }

  void legal_moves(const State& state, billabong::Moves& moves) const {
    moves.clear();
    if (state.result != unfinished) return;
    if (state.to_place > 0) {
      billabong::add_placements(state, players_, moves);
      return;
    }
    billabong::add_race_moves(state, players_, state.turn, moves);
    if (moves.empty()) moves.push_back(pass(state));
  }

  void play(State& state, Move move) const {
    billabong::Mob& mob = state.mobs[state.turn];
    mob[move.kangaroo()] = move.to();
    if (state.to_place > 0) {
      --state.to_place;
    } else if (move.to() == billabong::finished && billabong::count_unfinished(mob) == 0) {
      state.result = static_cast<Result>(state.turn);
    } else if (--state.plies_left == 0) {
      state.result = drawn;
    }
    state.turn = state.turn + 1 == players_ ? 0 : state.turn + 1;
  }

  std::uint64_t key(const State& state) const {
    std::uint64_t sum = state.turn;
    for (Seat seat = 0; seat < players_; ++seat) {
      for (const auto spot : state.mobs[seat]) sum += mix((seat + 1) << 16 | spot);
    }
    return sum;
  }

  static billabong::Spot origin(const State& state, Move move) {
    return state.mobs[state.turn][move.kangaroo()];
  }

  static std::int32_t action(const State& state, Move move) {
    return origin(state, move) == move.to() ? 0 : origin(state, move) << 10 | move.to();
  }

  static int greedy_score(const State& state, Move move) {
    return billabong::cost[origin(state, move)] - billabong::cost[move.to()];
  }

  int formula(const State& state, Seat seat) const {
    int lowest_rival = std::numeric_limits<int>::max();
    for (Seat rival = 0; rival < players_; ++rival) {
      if (rival != seat) lowest_rival = std::min(lowest_rival, cost(state.mobs[rival]));
    }
    return lowest_rival - cost(state.mobs[seat]);
  }

  static constexpr auto win_bounds = billabong::win_bounds;
  static constexpr auto order_for_solver = billabong::order_for_solver;
  Solitaire solitaire(const State& state) const { return {state, players_}; }

  State parse_position(std::string_view text) const;
  static Move parse_move(const State& state, std::string_view text);
  std::string position_text(const State& state) const;
  static std::string move_text(const State& state, Move move);
  std::string picture(const State& state, Ink ink = {}) const;
  Scene scene(const State& state) const;
  static std::vector<Path> paths(const State& state, Move move);
  // A finish is one move, but it has a gesture for each square that it can end on.
  static std::vector<Gesture> other_gestures(const State& state, Move move);
  static Story story(const State& state, Move move, const Cast& cast);
  static Story story(const State& state, const Gesture& other, const Cast& cast);
  static std::vector<Move> reference_moves(const State& state);

 private:
  static constexpr int default_max_turns = 200;

  static int cost(const billabong::Mob& mob) {
    int sum = 0;
    for (const auto spot : mob) sum += billabong::cost[spot];
    return sum;
  }

  static Move pass(const State& state);
  State empty_board() const;
  void settle_placement(State& state) const;
  void settle_race(State& state) const;

  int players_;
  int max_turns_;
};

static_assert(FormulaGame<Billabong> && ShownGame<Billabong> && ToldGame<Billabong> &&
              GuidedGame<Billabong> && PlannableGame<Billabong>);

}  // namespace outback

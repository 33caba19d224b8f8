#pragma once

#include <bit>
#include <cstdlib>
#include <cstring>

#include "outback/engine/connect4/board.hpp"
#include "outback/engine/game.hpp"
#include "outback/engine/story.hpp"

namespace outback {

// Four in a row, on 7 columns by 6 rows.
class Connect4 {
 public:
  struct State {
    connect4::Bitboard own = 0;  // the stones of the seat to move
    connect4::Bitboard occupied = 0;
    Uint128 history = 0;  // three bits a move, the latest lowest; only the text needs it
    connect4::OpenColumns open{};
    int plies = 0;
    Result result = unfinished;
  };
  using Move = std::uint8_t;  // a column, from 0

  static constexpr std::string_view name = "connect4";
  static constexpr std::string_view summary = "four in a row, on 7 columns by 6 rows";
  static constexpr std::array<Key, 0> keys{};
  static constexpr std::array<std::string_view, 2> seat_names{"Red", "Yellow"};
  static constexpr int max_moves = connect4::columns;

  explicit Connect4(const Spec& /*spec*/) {}

  static std::string spec() { return std::string(name); }
  static int seats() { return 2; }
  static int teams() { return 2; }

  static State start(Rng& /*rng*/) { return {}; }
  static State opening(Rng& rng);
  static Seat turn(const State& state) { return state.plies & 1; }
  static Result result(const State& state) { return state.result; }

  static void legal_moves(const State& state,
                          FixedVector<Move, max_moves + move_list_slack>& moves) {
    moves.clear();
    if (state.result != unfinished) return;
    const std::uint64_t list = state.open.bytes();
    std::memcpy(moves.data(), &list, sizeof list);
    moves.grow(state.open.count());
  }

  static void play(State& state, Move column) {
    const connect4::Bitboard rival = state.own ^ state.occupied;
    const connect4::Bitboard stone = connect4::landing(state.occupied, column);
    state.occupied |= stone;
    // A branch, so that the next move can be chosen without waiting for this one.
    if ((stone & connect4::top_row) != 0) [[unlikely]] {
      state.open.close(column);
      if (state.open.count() == 0) state.result = drawn;
    }
    if (connect4::has_four(state.own | stone)) [[unlikely]] {
      state.result = static_cast<Result>(turn(state));
    }
    state.own = rival;
    state.history = state.history << 3 | column;
    ++state.plies;
  }

  static std::uint64_t key(const State& state) { return mix(state.own + state.occupied); }
  static std::int32_t action(const State& /*state*/, Move column) { return column; }

  // Win at once, else block an immediate loss.
  static int greedy_score(const State& state, Move column) {
    const connect4::Bitboard stone = connect4::landing(state.occupied, column);
    if (connect4::has_four(state.own | stone)) return 2;
    return connect4::has_four((state.own ^ state.occupied) | stone) ? 1 : 0;
  }

  static int formula(const State& /*state*/, Seat /*seat*/) { return 0; }

  // Exact for the next two plies.
  static WinBounds win_bounds(const State& state, WinQuestion question) {
    using namespace connect4;
    constexpr WinBounds never{never_wins};
    const bool attacks = question.attacker == turn(state);
    const Bitboard rival = state.own ^ state.occupied;
    if ((winning_cells(state.own, state.occupied) & playable(state.occupied)) != 0)
      return attacks ? WinBounds{1, 1} : never;
    if (safe_cells(rival, state.occupied) == 0) return attacks ? never : WinBounds{2, 2};
    const int plies = attacks ? 3 : 4;
    const bool has_room = has_four(all_cells & ~(attacks ? rival : state.own));
    return has_room && state.plies + plies <= cells ? WinBounds{plies} : never;
  }

  // A win, then the most threats made, and then the nearest to the middle.
  static int order_for_solver(const State& state, WinQuestion /*question*/,
                              std::span<const Move> moves, std::span<int> order) {
    using namespace connect4;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const Bitboard stone = landing(state.occupied, moves[i]);
      const Bitboard own = state.own | stone;
      const int threats =
          has_four(own) ? cells : std::popcount(winning_cells(own, state.occupied | stone));
      order[i] = columns * threats - std::abs(moves[i] - columns / 2);
    }
    return never_wins;
  }

  static State parse_position(std::string_view text);
  static Move parse_move(const State& state, std::string_view text);
  static std::string position_text(const State& state);
  static std::string move_text(const State& state, Move column);
  static std::string picture(const State& state, Ink ink = {});
  static Scene scene(const State& state);
  static std::vector<Path> paths(const State& state, Move column);
  static Story story(const State& state, Move column, const Cast& cast);
  static std::vector<Move> reference_moves(const State& state);
};

static_assert(FormulaGame<Connect4> && ShownGame<Connect4> && GuidedGame<Connect4>);

}  // namespace outback

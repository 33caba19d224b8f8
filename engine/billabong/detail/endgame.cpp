#include "outback/engine/billabong/endgame.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include "outback/engine/billabong/detail/movegen.hpp"
#include "outback/engine/billabong/detail/tables.hpp"

namespace outback::billabong {
namespace {

using Squares = std::bitset<lap>;

// Each kangaroo needs a move of its own.
int plies_to_finish(const State& state, Seat seat) {
  return 2 * count_unfinished(state.mobs[seat]) - (state.turn == seat ? 1 : 0);
}

// For ordering moves: stragglers count the most, and being on the board at all counts too.
int burden(Spot spot) { return spot >= finished ? 0 : distance[spot] * distance[spot] + 4; }

bool can_finish_one(const State& state, Seat seat) {
  BestLandings best;
  find_best_landings(state, 2, seat, {&best, 1});
  return std::ranges::any_of(best, [](Landing landing) { return landing.distance() == 0; });
}

Squares squares_of(const Mob& mob) {
  Squares taken;
  for (const Spot spot : mob) {
    if (spot != finished) taken[square_of(spot)] = true;
  }
  return taken;
}

// Whether test(where it ends, the square that it steps on) holds for any walk from this spot.
bool any_walk(Spot from, auto test) {
  const detail::Walks& walks = detail::tables.walks[from];
  for (unsigned left = walks.on_board | walks.finishing; left != 0; left &= left - 1) {
    const int direction = std::countr_zero(left);
    if (test(walks.to[direction], square_of(from) + square_at(directions[direction]))) return true;
  }
  return false;
}

using PivotList = FixedVector<const detail::Pivot*, 2 * kangaroos_each + 1>;

// Whether a jump over these could reach a hop across the stream, if nothing were ever in its way.
bool may_cross(Spot from, const PivotList& pivots) {
  const Point at = point_of(from);
  const int parity = detail::parity_of(at);
  detail::Bitboard reached = 0;
  for (detail::Bitboard fresh = detail::Bitboard{1} << detail::bit_of(at); fresh != 0;) {
    reached |= fresh;
    const detail::Bitboard reversed = detail::reverse(std::rotl(fresh, detail::skew_of(at)));
    detail::Bitboard along = 0;
    detail::Bitboard across = 0;
    for (const detail::Pivot* pivot : pivots) {
      const detail::Bitboard landings = std::rotl(reversed, static_cast<int>(pivot->reflection));
      along |= landings & pivot->along[parity];
      across |= landings & pivot->across[parity];
    }
    if (across != 0) return true;
    fresh = along & ~reached;
  }
  return false;
}

// Whether the attacker is sure to fail, if it must finish a kangaroo with every move. The defender
// need only step back and forth, which adds one square to the pivots that a kangaroo can count on.
bool has_stranded_kangaroo(const State& state, Seat attacker) {
  PivotList pivots;
  Squares taken;
  for (const Seat seat : {0, 1}) {
    for (const Spot spot : state.mobs[seat]) {
      if (spot == finished) continue;
      pivots.push_back(&detail::tables.pivots[square_of(spot)]);
      taken[square_of(spot)] = true;
    }
  }
  const auto steps_aside = [&](Spot to, int square) {
    if (to == finished || taken[square]) return false;
    pivots.push_back(&detail::tables.pivots[square]);
    return true;
  };
  const auto can_step = [&](Spot spot) { return any_walk(spot, steps_aside); };
  const auto is_stranded = [&](Spot spot) {
    return distance[spot] > 1 && !may_cross(spot, pivots);
  };
  return std::ranges::any_of(state.mobs[1 - attacker], can_step) &&
         std::ranges::any_of(state.mobs[attacker], is_stranded);
}

// Whether the mob can walk straight home in so many steps, although `moved` rivals have gone to any
// squares at all, and one more does before each later step. Each step needs more ways than that.
bool walks_home(const Mob& mob, int steps, const Squares& rivals, int moved) {
  Squares closed = rivals | squares_of(mob);
  int ways = 0;
  for (int i = 0; i < kangaroos_each; ++i) {
    if (any_walk(mob[i], [&](Spot to, int square) {
          if (distance[to] >= distance[mob[i]] || closed[square]) return false;
          Mob next = mob;
          next[i] = to;
          if (steps > 1 && !walks_home(next, steps - 1, rivals, moved + 1)) return false;
          closed.set(square);
          return ++ways > moved;
        }))
      return true;
  }
  return false;
}

// The plies to a win by walking alone, if that is within the question's and cannot be stopped.
int plies_to_walk_home(const State& state, WinQuestion question) {
  // The last step has three ways at most, so the defender may have only two moves.
  constexpr int longest = 5;
  const Mob& mob = state.mobs[question.attacker];
  const Seat defender = 1 - question.attacker;
  const int first_reply = state.turn == defender ? 1 : 0;
  int steps = 0;
  for (const Spot spot : mob) steps += distance[spot];
  const int plies = 2 * steps - 1 + first_reply;
  if (plies > std::min(question.plies, longest)) return never_wins;
  const int rival = plies_to_finish(state, defender);
  const bool is_first = plies < rival || (state.turn == defender && plies < rival + 2 &&
                                          !can_finish_one(state, defender));
  return is_first && walks_home(mob, steps, squares_of(state.mobs[defender]), first_reply)
             ? plies
             : never_wins;
}

}  // namespace

WinBounds win_bounds(const State& state, WinQuestion question) {
  const auto [attacker, plies] = question;
  const int soonest = plies_to_finish(state, attacker);
  if (soonest > plies || state.to_place > 0) return {soonest};
  if (const int walk = plies_to_walk_home(state, question); walk != never_wins)
    return {soonest, walk};
  if (soonest + 2 <= plies) return {soonest};

  // The attacker has no move to spare.
  if (has_stranded_kangaroo(state, attacker)) return {soonest + 2};
  if (state.turn != attacker) return {soonest};
  if (!can_finish_one(state, attacker)) return {soonest + 2};
  return {soonest, soonest == 1 ? 1 : never_wins};
}

int order_for_solver(const State& state, WinQuestion question, Moves& moves, std::span<int> order) {
  const int soonest = plies_to_finish(state, question.attacker);
  const bool must_finish =
      state.turn == question.attacker && soonest + 2 > question.plies && state.to_place == 0;
  if (must_finish) {
    const auto others =
        std::ranges::remove_if(moves, [](Move move) { return move.to() != finished; });
    moves.grow(-static_cast<int>(others.size()));
  }
  const Mob& mob = state.mobs[state.turn];
  for (int i = 0; i < moves.size(); ++i)
    order[i] = burden(mob[moves[i].kangaroo()]) - burden(moves[i].to());
  return must_finish ? soonest + 2 : never_wins;
}

}  // namespace outback::billabong

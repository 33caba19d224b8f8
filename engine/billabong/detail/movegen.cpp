#include "outback/engine/billabong/detail/movegen.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include "outback/engine/billabong/detail/collectors.hpp"
#include "outback/engine/billabong/detail/flood.hpp"
#include "outback/engine/billabong/detail/jump_queue.hpp"

namespace outback::billabong {
namespace {

using namespace detail;

// A flood is the faster where a vector holds this many bitboards.
constexpr bool prefers_flood = HWY_LANES(Bitboard) >= 4;

// Calls collect(mob, kangaroo, choices), for `mobs` seats in turn from `first`.
template <template <int> class Jumps, int Players>
void find_choices(const Pivots<Players>& pivots, const State& state, int players, Seat first,
                  int mobs, auto collect) {
  const auto seat_of = [&](int mob) { return seat_after(first, mob, players); };
  std::array<Spot, Reach::most> spots;
  spots.fill(finished);
  for (int mob = 0; mob < mobs; ++mob)
    std::ranges::copy(state.mobs[seat_of(mob)], &spots[mob * kangaroos_each]);
  Reach reach;
  Jumps<Players>::find(pivots, spots.data(), mobs * kangaroos_each, reach);

  for (int mob = 0; mob < mobs; ++mob) {
    HWY_UNROLL(5)
    for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
      const int i = mob * kangaroos_each + kangaroo;
      const Walks& walks = tables.walks[spots[i]];
      const unsigned vacant = ~pivots.neighbours[seat_of(mob) * kangaroos_each + kangaroo];
      collect(mob, kangaroo,
              Choices{spots[i], walks.on_board & vacant, reach.same_lap[i], reach.other_lap[i],
                      ((walks.finishing & vacant) | (reach.finishers >> i & 1)) != 0});
    }
  }
}

// Calls work(pivots). `stand_in` is any kangaroo that is on the board.
void with_pivots(const State& state, int players, Spot stand_in, auto work) {
  players == 2 ? work(Pivots<2>(state, stand_in)) : work(Pivots<max_seats>(state, stand_in));
}

template <template <int> class Jumps>
[[gnu::flatten]] void add_moves(const State& state, int players, Seat seat, Moves& moves) {
  with_pivots(state, players, std::ranges::min(state.mobs[seat]), [&](const auto& pivots) {
    MoveWriter writer(moves.end());
    find_choices<Jumps>(
        pivots, state, players, seat, 1,
        [&](int, int kangaroo, const Choices& choices) { writer.add(kangaroo, choices); });
    moves.grow(static_cast<int>(writer.end - moves.end()));
  });
}

template <template <int> class Jumps>
[[gnu::flatten]] void find_best(const State& state, int players, Seat seat,
                                std::span<BestLandings> best) {
  Spot stand_in = finished;
  for (Seat each = 0; each < players; ++each)
    stand_in = std::min(stand_in, std::ranges::min(state.mobs[each]));
  if (stand_in == finished) {
    std::ranges::fill(best, BestLandings());
    return;
  }
  with_pivots(state, players, stand_in, [&](const auto& pivots) {
    find_choices<Jumps>(pivots, state, players, seat, static_cast<int>(best.size()),
                        [&](int mob, int kangaroo, const Choices& choices) {
                          best[mob][kangaroo] = best_landing(choices);
                        });
  });
}

}  // namespace

void detail::add_race_moves(const State& state, int players, Seat seat, Moves& moves,
                            bool by_flood) {
  (by_flood ? add_moves<Flood> : add_moves<JumpQueue>)(state, players, seat, moves);
}

void detail::find_best_landings(const State& state, int players, Seat first,
                                std::span<BestLandings> best, bool by_flood) {
  (by_flood ? find_best<Flood> : find_best<JumpQueue>)(state, players, first, best);
}

void add_race_moves(const State& state, int players, Seat seat, Moves& moves) {
  detail::add_race_moves(state, players, seat, moves, prefers_flood);
}

void find_best_landings(const State& state, int players, Seat first, std::span<BestLandings> best) {
  detail::find_best_landings(state, players, first, best, prefers_flood);
}

void add_placements(const State& state, int players, Moves& moves) {
  std::bitset<spot_count> taken;
  for (Seat seat = 0; seat < players; ++seat) {
    for (const Spot spot : state.mobs[seat]) taken.set(spot);
  }
  const Mob& mob = state.mobs[state.turn];
  const auto kangaroo = static_cast<int>(std::ranges::find(mob, unplaced) - mob.begin());
  for (Spot square = 0; square < squares; ++square) {
    if (is_land(point_of(square)) && !taken[square]) moves.push_back(Move::of(kangaroo, square));
  }
}

}  // namespace outback::billabong

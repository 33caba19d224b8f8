#include "outback/nn/games/billabong/hops.hpp"

#include "outback/engine/billabong/detail/tables.hpp"

namespace outback::billabong::detail {
namespace {

using ByKangaroo = std::array<BySquare, kangaroos_each>;

// Every hop on an empty board.
struct HopTables {
  HopTables() {
    for (BySquare& row : distances) row.fill(255);
    for (Spot from = 0; from < finished; ++from) {
      if (!is_land(point_of(from))) continue;
      for (const Point step : directions) add_hops(from, step);
    }
  }

  std::array<BySquare, spot_count> distances;  // [from][pivot]: the landing's, to the finish
  std::array<BySquare, spot_count> gains{};    // [pivot][from]

 private:
  void add_hops(Spot from, Point step) {
    Spot at = from;
    for (int steps = 1; is_land(point_of(from) + step * steps); ++steps) {
      if (at != finished) at = after_step(at, step);
      if (steps % 2 != 0) continue;
      const int pivot = square_at(point_of(from) + step * (steps / 2));
      distances[from][pivot] = distance[at];
      if (is_racing(from))
        gains[pivot][square_of(from)] = gains[pivot + lap][square_of(from)] =
            std::max(distance[from] - distance[at], 0);
    }
  }
};

const HopTables& hop_tables() {
  static const HopTables tables;
  return tables;
}

BySquare higher(const BySquare& a, const BySquare& b) {
  BySquare both;
  for (int i = 0; i < lap; ++i) both[i] = a[i] > b[i] ? a[i] : b[i];
  return both;
}

// For each kangaroo, the highest of `least` and the other four.
void take_others(const ByKangaroo& each, const BySquare& least, ByKangaroo& others) {
  others[0] = least;
  for (int i = 1; i < kangaroos_each; ++i) others[i] = higher(others[i - 1], each[i - 1]);
  BySquare later = each.back();
  for (int i = kangaroos_each - 1; i-- > 0;) {
    others[i] = higher(others[i], later);
    later = higher(later, each[i]);
  }
}

BySquare lower(const BySquare& a, const BySquare& b) {
  BySquare both;
  for (int i = 0; i < lap; ++i) both[i] = a[i] < b[i] ? a[i] : b[i];
  return both;
}

// A jump keeps to its square's parity, and a walk never does. There is no branch to mispredict.
FixedVector<Move, max_moves + 1> jumps_among(const Mob& mob, std::span<const Move> moves) {
  FixedVector<Move, max_moves + 1> jumps;
  for (const Move move : moves) {
    *jumps.end() = move;
    jumps.grow(corner_of(move.to() ^ mob[move.kangaroo()]) == 0 ? 1 : 0);
  }
  return jumps;
}

// For each kangaroo and each square P: how much nearer to the finish a new pivot on P would take
// it. Kangaroo K can hop over P from where it stands, or from any square J that it can jump to
// first:
//
//   K . o . J . . P . . L      o is a pivot that is there now, and L the landing
ByKangaroo gains_by_pivot(const Mob& mob, std::span<const Move> moves) {
  const auto& landing_distances = hop_tables().distances;
  // 1. The distance left after one hop from K, for every P at once.
  ByKangaroo left;
  for (int i = 0; i < kangaroos_each; ++i) left[i] = landing_distances[mob[i]];
  // 2. Or from any J, where that leaves less.
  for (const Move jump : jumps_among(mob, moves))
    left[jump.kangaroo()] = lower(left[jump.kangaroo()], landing_distances[jump.to()]);
  // 3. Each distance becomes a gain over K's own, or 0.
  for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
    const std::uint8_t now = distance[mob[kangaroo]];
    for (std::uint8_t& each : left[kangaroo]) each = now - (each < now ? each : now);
  }
  return left;
}

}  // namespace

HopGains::HopGains(const State& state, int players, Seat seat, std::span<const Move> moves)
    : rival{} {
  const Mob& mob = state.mobs[seat];
  const bool is_race = state.to_place == 0;
  take_others(gains_by_pivot(mob, is_race ? moves : moves.first(0)), {}, own);

  const Seat next = (seat + 1) % players;
  Moves replies;
  if (is_race) add_race_moves(state, players, next, replies);
  for (const BySquare& each : gains_by_pivot(state.mobs[next], replies))
    rival = higher(rival, each);

  const auto& gains = hop_tables().gains;
  BySquare over_rivals{};
  for (Seat other = next; other != seat; other = (other + 1) % players) {
    for (const Spot pivot : state.mobs[other]) over_rivals = higher(over_rivals, gains[pivot]);
  }
  ByKangaroo over_own;
  for (int i = 0; i < kangaroos_each; ++i) over_own[i] = gains[mob[i]];
  take_others(over_own, over_rivals, onward);
}

}  // namespace outback::billabong::detail

// The fast move generator. Two facts carry it:
//
// - The referee fills the jumper's square, so the obstacles stay the same for the whole turn, and
//   the hops from a square do not depend on who stands there or how it arrived.
// - A hop moves an even number of columns and rows, so a jumper keeps to the 8 x 7 squares of its
//   parity. One 64-bit bitboard holds all that it can reach on a lap.
//
// The eight directions from a square are the eight lanes of a vector.

#include "outback/engine/billabong/movegen.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include <hwy/highway.h>

namespace outback::billabong {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bitboard = std::uint64_t;
using LaneTag = hn::FixedTag<std::uint16_t, directions.size()>;
using Lanes = hn::Vec<LaneTag>;

// A lane for each direction. In a ray, bit d stands for the square d steps away.
struct alignas(16) Rays : std::array<std::uint16_t, directions.size()> {};

constexpr int farthest_pivot = 7;

// On a board twice as wide, the difference of two squares gives both offsets.
constexpr int widen(int square) { return square + (square & ~(columns - 1)); }
constexpr int no_offset = widen(squares - 1);

constexpr int parity_bit(Point p) { return p.y / 2 * 8 + p.x / 2; }
constexpr int parity_of(int square) { return square & (columns | 1); }
constexpr int parity_square(int parity, int bit) { return parity + (bit & 7) * 2 + (bit & ~7) * 4; }

struct Tables {
  std::array<Rays, 2 * no_offset + 1> ray_to{};  // by the offset from the jumper to a kangaroo
  std::array<Rays, squares> wall{};              // the first square that is not land
  std::array<Rays, finished> walk_to{};          // by spot
  std::array<Bitboard, squares> across_stream{};  // landings whose hop crosses it
  // By direction and the pivot's bit in that ray: the landing, as seen from bit 0.
  std::array<std::array<Bitboard, (1 << farthest_pivot) + 1>, directions.size()> landing{};

  Tables() {
    for (std::size_t lane = 0; lane < directions.size(); ++lane) {
      const Point step = directions[lane];
      for (int d = 1; d < columns; ++d) {
        const Point offset = step * d;
        if (std::abs(offset.y) >= rows) break;
        ray_to[no_offset + offset.y * 2 * columns + offset.x][lane] = 1 << d;
        if (d > farthest_pivot) continue;
        landing[lane][1 << d] = std::rotl(Bitboard{1}, offset.y * 8 + offset.x);
      }
      for (Spot square = 0; square < squares; ++square) trace(square, lane);
    }
  }

  void trace(Spot square, std::size_t lane) {
    const Point step = directions[lane];
    Spot reached = square;
    int d = 1;
    bool crossed = false;
    for (; d <= 2 * farthest_pivot && is_land(point_of(reached) + step); ++d) {
      const Spot next = after_step(reached, step);
      const Spot next_racing = after_step(reached + lap, step);
      if (d == 1) {
        walk_to[square][lane] = next;
        walk_to[square + lap][lane] = next_racing;
      }
      reached = square_of(next);
      crossed |= next_racing != reached + lap;
      if (crossed && d % 2 == 0) across_stream[square] |= Bitboard{1} << parity_bit(point_of(next));
    }
    wall[square][lane] = 1 << d;
  }
};

const Tables tables;

Lanes load(const Rays& rays) { return hn::Load(LaneTag(), rays.data()); }

class Generator {
 public:
  Generator(const State& state, int players) {
    for (Seat seat = 0; seat < players; ++seat) {
      for (const Spot spot : state.mobs[seat]) {
        *pivots_.end() = &tables.ray_to[no_offset + widen(square_of(spot))];
        pivots_.grow(spot < finished);
      }
    }
  }

  void add_moves(const Mob& mob, Moves& moves) const {
    // First steps have no branches to mispredict, so all five kangaroos' run side by side.
    std::array<Bitboard, kangaroos_each> first_hops{};
    unsigned finishers = 0;
    for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
      const Spot from = mob[kangaroo];
      if (from == finished) continue;
      const Lanes seen = kangaroos_seen_from(square_of(from));
      finishers |= unsigned{add_walks(kangaroo, from, seen, moves)} << kangaroo;
      first_hops[kangaroo] = hops(square_of(from), seen);
    }
    for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
      if (first_hops[kangaroo] == 0) continue;
      finishers |= unsigned{add_jumps(kangaroo, mob[kangaroo], first_hops[kangaroo], moves)}
                   << kangaroo;
    }
    // However many ways a kangaroo can finish, they are one move.
    for (; finishers != 0; finishers &= finishers - 1) {
      moves.push_back(Move::of(std::countr_zero(finishers), finished));
    }
  }

 private:
  Lanes kangaroos_seen_from(int square) const {
    Lanes seen = hn::Zero(LaneTag());
    for (const Rays* pivot : pivots_) seen = hn::Or(seen, load(*(pivot - widen(square))));
    return seen;
  }

  // Adds the walks that do not finish, and says whether one does.
  static bool add_walks(int kangaroo, Spot from, Lanes seen, Moves& moves) {
    const LaneTag tag;
    const Lanes obstacles = hn::Or(seen, load(tables.wall[square_of(from)]));
    const auto open = hn::Not(hn::TestBit(obstacles, hn::Set(tag, 1 << 1)));
    const Lanes to = load(tables.walk_to[from]);
    const auto finishes = hn::Eq(to, hn::Set(tag, finished));
    const Lanes walks = hn::Or(to, hn::Set(tag, Move::of(kangaroo, 0).bits));
    moves.grow(static_cast<int>(
        hn::CompressStore(walks, hn::AndNot(finishes, open), tag, &moves.end()->bits)));
    return !hn::AllFalse(tag, hn::And(finishes, open));
  }

  // The landings one hop away. A pivot at bit d needs no other obstacle up to bit 2d, which is
  // its own bit squared. With no pivot in range that wraps to zero, and the wall always blocks.
  static Bitboard hops(int square, Lanes seen) {
    const LaneTag tag;
    const Lanes one = hn::Set(tag, 1);
    const Lanes nearest = hn::AndNot(hn::Sub(seen, one), seen);
    const Lanes path = hn::Sub(hn::ShiftLeft<1>(hn::Mul(nearest, nearest)), one);
    const Lanes obstacles = hn::Or(hn::Xor(seen, nearest), load(tables.wall[square]));
    Rays pivots;
    hn::Store(hn::IfThenElseZero(hn::Eq(hn::And(path, obstacles), hn::Zero(tag)), nearest), tag,
              pivots.data());
    Bitboard landings = 0;
    for (std::size_t lane = 0; lane < pivots.size(); ++lane) {
      landings |= tables.landing[lane][pivots[lane]];
    }
    return std::rotl(landings, parity_bit(point_of(square)));
  }

  // Flood-fills the landings on both laps. Adds the jumps that do not finish, and says whether one
  // does. Nothing lands on the referee, which the rays see as a kangaroo.
  bool add_jumps(int kangaroo, Spot from, Bitboard landings, Moves& moves) const {
    Bitboard unstarted = 0;
    Bitboard racing = 0;
    Bitboard unstarted_done = 0;
    Bitboard racing_done = 0;
    Bitboard finishes = 0;
    const int parity = parity_of(square_of(from));
    for (Spot spot = from;;) {
      const Bitboard across = landings & tables.across_stream[square_of(spot)];
      const Bitboard forwards = point_of(spot).x >= columns / 2 ? across : 0;
      const Bitboard if_racing = is_racing(spot) ? ~Bitboard{0} : 0;
      finishes |= forwards & if_racing;
      racing |= (landings & ~across & if_racing) | (forwards & ~if_racing);
      unstarted |= (landings & ~across & ~if_racing) | (across & ~forwards);

      const Bitboard racing_left = racing & ~racing_done;
      const Bitboard left = racing_left != 0 ? racing_left : unstarted & ~unstarted_done;
      if (left == 0) return finishes != 0;
      const Bitboard next = left & -left;
      racing_done |= next & racing_left;
      unstarted_done |= next & ~racing_left;
      const int square = parity_square(parity, std::countr_zero(left));
      spot = square + (racing_left != 0 ? lap : 0);
      moves.push_back(Move::of(kangaroo, spot));
      landings = hops(square, kangaroos_seen_from(square));
    }
  }

  // Each points into ray_to, at the entry for a jumper on square 0.
  FixedVector<const Rays*, max_seats * kangaroos_each + 1> pivots_;
};

}  // namespace

void add_race_moves(const State& state, int players, Seat seat, Moves& moves) {
  Generator(state, players).add_moves(state.mobs[seat], moves);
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

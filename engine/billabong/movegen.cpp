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

// All that is known of a square, in half a cache line.
struct alignas(32) Square {
  Rays wall{};                 // the first square that is not land
  Bitboard across_stream = 0;  // the landings whose hop crosses it
  std::uint16_t wide = 0;      // in bytes of Rays
  std::uint8_t bit = 0;
  std::uint8_t from_corner = 0;
};

struct Tables {
  std::array<Rays, 2 * no_offset + 1> ray_to{};  // by the offset from the jumper to a kangaroo
  std::array<Square, lap> square_facts{};
  std::array<Rays, finished> walk_to{};        // by spot
  std::array<std::uint8_t, 65> from_corner{};  // a bit's square, less bit 0's
  // By direction and the pivot's bit in that ray: the landing, as seen from bit 0.
  std::array<std::array<Bitboard, (1 << farthest_pivot) + 1>, directions.size()> landing{};

  Tables() {
    for (int bit = 0; bit < 64; ++bit) from_corner[bit] = square_at({bit % 8 * 2, bit / 8 * 2});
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
    Square& facts = square_facts[square];
    facts.wide = widen(square) * sizeof(Rays);
    facts.bit = parity_bit(point_of(square));
    facts.from_corner = square - parity_of(square);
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
      if (crossed && d % 2 == 0) facts.across_stream |= Bitboard{1} << parity_bit(point_of(next));
    }
    facts.wall[lane] = 1 << d;
  }
};

const Tables tables;

const Square& square_under(Spot spot) { return tables.square_facts[square_of(spot)]; }

Lanes load(const Rays& rays) { return hn::Load(LaneTag(), rays.data()); }

class Generator {
 public:
  Generator(const State& state, int players, Seat seat, Moves& moves)
      : mob_(state.mobs[seat]), players_(players), moves_(moves) {
    // Seeing a kangaroo twice changes nothing, so one that is on the board stands in for any off
    // it.
    const Spot stand_in = std::ranges::min(mob_);
    const auto spots = std::bit_cast<std::array<Spot, max_seats * kangaroos_each>>(state.mobs);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const Spot spot = spots[i] < finished ? spots[i] : stand_in;
      pivots_[i] = widen(square_of(spot)) * sizeof(Rays);
    }
  }

  void add_moves() {
    Move* end = moves_.end();
    std::array<Bitboard, kangaroos_each> first_hops{};
    for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
      const Spot from = mob_[kangaroo];
      if (from == finished) continue;
      const Lanes seen = kangaroos_seen_from(square_under(from));
      end = add_walks(kangaroo, from, seen, end);
      first_hops[kangaroo] = hops(square_under(from), seen);
    }

    // Breadth first, with the move list as the queue. One queue for all five keeps the processor
    // working on several landings at once.
    const Move* next = end;
    for (int kangaroo = 0; kangaroo < kangaroos_each; ++kangaroo) {
      end = add_hops(Move::of(kangaroo, mob_[kangaroo] % finished), first_hops[kangaroo], end);
    }
    for (; next != end; ++next) {
      const Square& square = square_under(next->to());
      end = add_hops(*next, hops(square, kangaroos_seen_from(square)), end);
    }

    // However many ways a kangaroo can finish, they are one move.
    for (; finishers_ != 0; finishers_ &= finishers_ - 1) {
      *end++ = Move::of(std::countr_zero(finishers_), finished);
    }
    moves_.grow(static_cast<int>(end - moves_.end()));
  }

 private:
  Lanes kangaroos_seen_from(const Square& square) const {
    // Offsets in bytes save a shift for each kangaroo.
    const auto* origin = reinterpret_cast<const char*>(&tables.ray_to[no_offset]) - square.wide;
    const auto seen_in = [&](Seat seat) {
      const auto ray = [&](int i) {
        return load(*reinterpret_cast<const Rays*>(origin + pivots_[seat * kangaroos_each + i]));
      };
      return hn::Or3(hn::Or(ray(0), ray(1)), hn::Or(ray(2), ray(3)), ray(4));
    };
    Lanes seen = hn::Or(seen_in(0), seen_in(1));
    if (players_ > 2) seen = hn::Or3(seen, seen_in(2), seen_in(3));
    return seen;
  }

  Move* add_walks(int kangaroo, Spot from, Lanes seen, Move* end) {
    const LaneTag tag;
    const Lanes obstacles = hn::Or(seen, load(square_under(from).wall));
    const auto open = hn::Not(hn::TestBit(obstacles, hn::Set(tag, 1 << 1)));
    const Lanes to = load(tables.walk_to[from]);
    const auto finishes = hn::Eq(to, hn::Set(tag, finished));
    const Lanes walks = hn::Or(to, hn::Set(tag, Move::of(kangaroo, 0).bits));
    finishers_ |= unsigned{!hn::AllFalse(tag, hn::And(finishes, open))} << kangaroo;
    return end + hn::CompressStore(walks, hn::AndNot(finishes, open), tag, &end->bits);
  }

  // The landings one hop away. A pivot at bit d needs no other obstacle up to bit 2d, which is
  // its own bit squared. With no pivot in range that wraps to zero, and the wall always blocks.
  static Bitboard hops(const Square& square, Lanes seen) {
    const LaneTag tag;
    const Lanes one = hn::Set(tag, 1);
    const Lanes nearest = hn::AndNot(hn::Sub(seen, one), seen);
    const Lanes path = hn::Sub(hn::ShiftLeft<1>(hn::Mul(nearest, nearest)), one);
    const Lanes obstacles = hn::Or(hn::Xor(seen, nearest), load(square.wall));
    const Lanes valid =
        hn::IfThenElseZero(hn::Eq(hn::And(path, obstacles), hn::Zero(tag)), nearest);
    const auto bytes = hn::DemoteTo(hn::Rebind<std::uint8_t, LaneTag>(),
                                    hn::BitCast(hn::RebindToSigned<LaneTag>(), valid));
    const std::uint64_t pivots = hn::GetLane(hn::BitCast(hn::FixedTag<std::uint64_t, 1>(), bytes));
    Bitboard landings = 0;
    for (std::size_t lane = 0; lane < directions.size(); ++lane) {
      landings |= tables.landing[lane][pivots >> 8 * lane & 0xff];
    }
    return std::rotl(landings, square.bit);
  }

  // Adds the jumps that go one hop beyond `so_far`. Nothing lands on the referee, which the rays
  // see as a kangaroo.
  Move* add_hops(Move so_far, Bitboard landings, Move* end) {
    const Spot spot = so_far.to();
    const Move on_this_lap{
        static_cast<std::uint16_t>(so_far.bits - square_under(spot).from_corner)};
    const Bitboard across = landings & square_under(spot).across_stream;
    if (across != 0) [[unlikely]] {
      const bool forwards = point_of(spot).x >= columns / 2;
      if (forwards && is_racing(spot)) {
        finishers_ |= 1U << so_far.kangaroo();
      } else {
        end = add_landings(Move::of(so_far.kangaroo(), parity_of(spot) + (forwards ? lap : 0)),
                           across, end);
      }
    }
    return add_landings(on_this_lap, landings ^ across, end);
  }

  // `corner` is the move to bit 0 of this kangaroo's bitboard, on the landings' lap.
  Move* add_landings(Move corner, Bitboard landings, Move* end) {
    Bitboard& reached = reached_[corner.bits / lap];
    Bitboard fresh = landings & ~reached;
    reached |= landings;
    Move* const new_end = end + std::popcount(fresh);
    const auto add_next = [&] {
      end++->bits = corner.bits + tables.from_corner[std::countr_zero(fresh)];
      fresh &= fresh - 1;
    };
    // Three whether or not there are that many, since a branch on the count is a guess.
    for (int i = 0; i < 3; ++i) add_next();
    while (fresh != 0) add_next();
    return new_end;
  }

  const Mob& mob_;
  int players_;
  Moves& moves_;
  std::array<std::uint16_t, max_seats * kangaroos_each> pivots_;            // like Square::wide
  std::array<Bitboard, Move::of(kangaroos_each, 0).bits / lap> reached_{};  // by kangaroo and lap
  unsigned finishers_ = 0;  // a bit for each kangaroo
};

}  // namespace

[[gnu::flatten]] void add_race_moves(const State& state, int players, Seat seat, Moves& moves) {
  Generator(state, players, seat, moves).add_moves();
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

#pragma once

// The facts about a board that its features are made from. A kangaroo's "rank" counts from its
// mob's hindmost, and a "gain" is a fall in its distance to the finish.

#include <algorithm>
#include <span>
#include <utility>

#include <hwy/highway.h>

#include "outback/engine/billabong/detail/movegen.hpp"

namespace outback::billabong::detail {

namespace hn = hwy::HWY_NAMESPACE;

// A lane for each rank of one mob. The three lanes to spare hold kangaroos that have finished.
constexpr hn::FixedTag<std::uint16_t, 8> mob_tag;
using Lanes = hn::Vec<decltype(mob_tag)>;

inline Lanes all_lanes(int value) { return hn::Set(mob_tag, value); }

// Calls visit(i) for each kangaroo, with a constant that can name a lane.
void for_each_kangaroo(auto visit) {
  [&]<int... I>(std::integer_sequence<int, I...>) {
    (visit(std::integral_constant<int, I>()), ...);
  }(std::make_integer_sequence<int, kangaroos_each>());
}

inline int walks_left(Spot spot) {
  // Distances from the line on which an opening's kangaroos stand are about this.
  constexpr int unplaced_distance = 20;
  return spot == unplaced ? unplaced_distance : distance[spot];
}

// A mob, sorted by rank.
class Side {
 public:
  Side() = default;
  explicit Side(const Mob& mob) {
    // The spot breaks ties, so that the order in which the mob is stored does not show.
    Lanes keys = all_lanes(finished);
    for_each_kangaroo([&](auto i) {
      total_ += walks_left(mob[i]);
      const std::uint16_t key = walks_left(mob[i]) << Landing::spot_bits | mob[i];
      keys = hn::InsertLane(keys, i, key);
    });
    // A kangaroo's rank counts the keys above its own. A true mask is -1.
    ranks_ = all_lanes(0);
    for_each_kangaroo([&](auto i) {
      // Off the board keys can be equal, and then the later kangaroo counts as further back.
      const Lanes key = hn::Sub(hn::Broadcast<i>(keys), hn::VecFromMask(hn::FirstN(mob_tag, i)));
      ranks_ = hn::Sub(ranks_, hn::VecFromMask(hn::Gt(key, keys)));
    });
    order_ = bytes_of_lane(kangaroos_each);
    for_each_kangaroo([&](auto i) {
      order_ = hn::IfThenElse(hn::Eq(hn::Broadcast<i>(ranks_), hn::Iota(mob_tag, 0)),
                              bytes_of_lane(i), order_);
    });
    keys_ = by_rank(keys);
  }

  Lanes walks() const { return hn::ShiftRight<Landing::spot_bits>(keys_); }
  Lanes spots() const { return hn::And(keys_, all_lanes(Landing::spot_mask)); }
  int total() const { return total_; }
  int rank_of(int kangaroo) const { return hn::ExtractLane(ranks_, kangaroo); }
  int kangaroo_at(int rank) const { return hn::ExtractLane(order_, rank) % 256 / 2; }
  // Sorts lanes that are in the mob's own order.
  Lanes by_rank(Lanes lanes) const { return hn::TableLookupBytes(lanes, order_); }

 private:
  static Lanes bytes_of_lane(int lane) { return all_lanes(0x0202 * lane + 0x0100); }

  Lanes keys_{};
  Lanes ranks_{};
  Lanes order_{};  // for each rank, the two bytes of its kangaroo's lane
  int total_ = 0;
};

// How many squares lie between a kangaroo and the closest one that is ahead of it, of any side.
class Gaps {
 public:
  static constexpr int count = 8;

  static Lanes by_rank(const Side& side, std::span<const Side> sides) {
    Lanes least = all_lanes(count);
    for (const Side& other : sides) {
      for_each_kangaroo([&](auto i) { least = Gaps(side).close(least, Gaps(other).only<i>()); });
    }
    return hn::SaturatedSub(least, all_lanes(1));
  }

  static int of_hindmost(const Side& side, std::span<const Side> sides) {
    Lanes least = all_lanes(count);
    for (const Side& other : sides) least = Gaps(side).only<0>().close(least, Gaps(other));
    return std::max(hn::ReduceMin(mob_tag, least) - 1, 0);
  }

 private:
  Gaps(Lanes points, Lanes walks) : points_(points), walks_(walks) {}
  explicit Gaps(const Side& side)
      : points_(hn::BitwiseIfThenElse(all_lanes(0x0f00), hn::ShiftLeft<4>(side.spots()),
                                      hn::And(side.spots(), all_lanes(0x000f)))),
        walks_(hn::IfThenElse(hn::TestBit(side.spots(), all_lanes(finished)), all_lanes(255),
                              side.walks())) {}

  template <int Rank>
  Gaps only() const {
    return {hn::Broadcast<Rank>(points_), hn::Broadcast<Rank>(walks_)};
  }

  // Lowers each lane of `least` to the distance from the other's kangaroo, if that one is ahead.
  Lanes close(Lanes least, const Gaps& other) const {
    constexpr hn::Repartition<std::uint8_t, decltype(mob_tag)> bytes;
    const auto apart = hn::AbsDiff(hn::BitCast(bytes, points_), hn::BitCast(bytes, other.points_));
    // The larger of each lane's two bytes.
    const Lanes squares = hn::ShiftRight<8>(hn::BitCast(
        mob_tag,
        hn::Max(apart, hn::BitCast(bytes, hn::ShiftLeft<8>(hn::BitCast(mob_tag, apart))))));
    return hn::IfThenElse(hn::Lt(other.walks_, walks_), hn::Min(least, squares), least);
  }

  Lanes points_;  // x in the low byte, and y in the high
  Lanes walks_;   // off the board, more than any on it
};

// The move with which each of a mob's kangaroos would gain most.
class BestMoves {
 public:
  // Ordered by gain, and then from the hindmost kangaroo.
  struct Best {
    int bits;

    int gain() const { return bits >> 3; }
    int rank() const { return 7 - bits % 8; }
  };

  BestMoves(const Side& side, const BestLandings& landings)
      : side_(side),
        landings_(side.by_rank(
            hn::LoadNOr(all_lanes(Landing::nowhere), mob_tag, &landings[0].bits, kangaroos_each))) {
    const Lanes keys =
        hn::Or(hn::ShiftLeft<3>(gains()), hn::Sub(all_lanes(7), hn::Iota(mob_tag, 0)));
    const Lanes highest = hn::MaxOfLanes(mob_tag, keys);
    first = {hn::GetLane(highest)};
    second = {hn::ReduceMax(mob_tag, hn::IfThenZeroElse(hn::Eq(keys, highest), keys))};
  }

  Lanes gains() const { return hn::SaturatedSub(side_.walks(), walks_after()); }

  Move first_move() const {
    return Move::of(side_.kangaroo_at(first.rank()), hn::ExtractLane(ends(), first.rank()));
  }

  // Of equal gains, the highest spot. It is 0 if every move loses ground, and `unplaced` if there
  // is no move.
  Spot end_of_longest() const {
    if (hn::AllTrue(mob_tag, hn::Eq(landings_, all_lanes(Landing::nowhere)))) return unplaced;
    const Lanes keys = hn::Or(hn::ShiftLeft<Landing::spot_bits>(gains()), ends());
    return hn::ReduceMax(mob_tag, hn::IfThenZeroElse(hn::Gt(walks_after(), side_.walks()), keys)) &
           Landing::spot_mask;
  }

  Best first{};
  Best second{};  // another kangaroo's

 private:
  Lanes walks_after() const { return hn::ShiftRight<Landing::spot_bits>(landings_); }
  Lanes ends() const { return hn::AndNot(landings_, all_lanes(Landing::spot_mask)); }

  Side side_;
  Lanes landings_;  // by rank
};

}  // namespace outback::billabong::detail

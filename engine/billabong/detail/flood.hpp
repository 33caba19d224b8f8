#pragma once

// Jumps, found for many kangaroos at once: a vector lane for each. A hop must wait for the one
// before it, so all the vectors hop in step, and the processor works on one while another waits.

#include "outback/engine/billabong/detail/reach.hpp"
#include "outback/engine/billabong/detail/reflection.hpp"

namespace outback::billabong::detail {

template <int Players, int Count>
class Flood {
 public:
  // `spots` goes on to the end of a vector, with `finished`.
  static void find(const Pivots<Players>& pivots, const Spot* spots, Reach& reach) {
    Flood flood(pivots, spots);
    // The two laps take turns, until neither has a new square to jump on from.
    do {
      flood.template jump_on<same>();
      if (flood.has_fresh(other)) flood.template jump_on<other>();
    } while (flood.has_fresh(same) || flood.has_fresh(other));

    flood.for_each_group([&](const Group& group, int first) {
      hn::StoreU(hn::Xor(group.reached[same], group.start), tag, &reach.same_lap[first]);
      hn::StoreU(group.reached[other], tag, &reach.other_lap[first]);
      reach.finishers |= hn::BitsFromMask(tag, hn::Ne(group.finishes, hn::Zero(tag))) << first;
    });
  }

 private:
  using Tag = hn::CappedTag<Bitboard, 8>;
  using Boards = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr int lanes = hn::MaxLanes(tag);

  // The lap that a kangaroo stands on, or not.
  enum Lap : std::uint8_t { same, other };

  // One vector's kangaroos.
  struct Group {
    Boards parity;
    Boards skew;    // skew_of() each lane
    Boards racing;  // full in the lanes that have crossed the starting line
    Boards start;
    std::array<Boards, Pivots<Players>::size> along;
    std::array<Boards, 2> reached;  // by lap
    std::array<Boards, 2> fresh;    // the squares that no hop has been made from yet
    Boards finishes;
  };

  Flood(const Pivots<Players>& pivots, const Spot* all_spots) : pivots_(pivots) {
    for_each_group([&](Group& group, int first) {
      const Boards spots =
          hn::PromoteTo(tag, hn::LoadU(hn::Rebind<Spot, Tag>(), all_spots + first));
      // A spot's low byte is yyyyxxxx. The lowest bit of each coordinate is its parity, and the
      // other three are its column and row in the bitboard of that parity.
      const auto bits = [&](int shift, Bitboard mask) {
        return hn::And(hn::ShiftRightSame(spots, shift), hn::Set(tag, mask));
      };
      const Boards odd_column = bits(0, 0b1);
      const Boards square = hn::Or(bits(1, 0b000'111), bits(2, 0b111'000));
      group.parity = hn::Or(odd_column, bits(3, 0b10));
      group.skew = hn::Or(odd_column, bits(1, 0b1'000));
      group.racing = hn::VecFromMask(tag, hn::TestBit(spots, hn::Set(tag, lap)));
      group.start = hn::IfThenZeroElse(hn::TestBit(spots, hn::Set(tag, finished)),
                                       hn::Shl(hn::Set(tag, 1), square));
      HWY_UNROLL(20)
      for (int i = 0; i < pivots.size; ++i)
        group.along[i] = pick(tag, pivots.along[i], group.parity);
      group.fresh[same] = group.start;
      group.fresh[other] = group.reached[same] = group.reached[other] = group.finishes =
          hn::Zero(tag);
    });
  }

  void for_each_group(auto work) {
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < groups_.size(); ++i) work(groups_[i], i * lanes);
  }

  bool has_fresh(Lap which) {
    Boards all = hn::Zero(tag);
    for_each_group([&](const Group& group, int) { all = hn::Or(all, group.fresh[which]); });
    return !hn::AllBits0(tag, all);
  }

  // Reaches all that one lap's fresh squares lead to short of the stream, and then hops across
  // that.
  template <Lap Own>
  void jump_on() {
    do {
      for_each_group([&](Group& group, int) {
        Boards& fresh = group.fresh[Own];
        group.reached[Own] = hn::Or(group.reached[Own], fresh);
        fresh = hn::AndNot(group.reached[Own],
                           hop(group, fresh, [&](int i) { return group.along[i]; }));
      });
    } while (has_fresh(Own));
    if (!pivots_.can_cross()) return;

    for_each_group([&](Group& group, int) {
      const Boards racing = Own == same ? group.racing : hn::Not(group.racing);
      const Boards crossed = hop(group, group.reached[Own],
                                 [&](int i) { return pick(tag, pivots_.across[i], group.parity); });
      // Crossing forward starts the lap, or finishes it. Crossing back ends behind the line.
      const Boards forward = hn::And(crossed, hn::Set(tag, left_half));
      const Boards back = hn::Xor(crossed, forward);
      const Boards changed_lap = hn::BitwiseIfThenElse(racing, back, forward);
      group.finishes = hn::OrAnd(group.finishes, forward, racing);
      group.fresh[Own] = hn::AndNot(hn::Or(racing, group.reached[Own]), back);
      group.fresh[1 - Own] =
          hn::Or(group.fresh[1 - Own], hn::AndNot(group.reached[1 - Own], changed_lap));
    });
  }

  Boards hop(const Group& group, Boards from, auto landings) const {
    const Reflection<Tag> reflection(hn::Rol(from, group.skew));
    // Several sums, so that none waits long for its last term.
    std::array<Boards, 3> to{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    HWY_UNROLL(20)
    for (int i = 0; i < pivots_.size; ++i)
      to[i % 3] = hn::OrAnd(to[i % 3], reflection.in(*pivots_.entries[i]), landings(i));
    return hn::Or3(to[0], to[1], to[2]);
  }

  const Pivots<Players>& pivots_;
  std::array<Group, (Count + lanes - 1) / lanes> groups_;
};

}  // namespace outback::billabong::detail

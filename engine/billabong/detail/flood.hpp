#pragma once

// Jumps, found for several kangaroos at once: a vector lane for each.

#include "outback/engine/billabong/detail/reach.hpp"
#include "outback/engine/billabong/detail/reflection.hpp"

namespace outback::billabong::detail {

template <int Players>
class Flood {
 public:
  // `spots` goes on to the end of a vector, with `finished`.
  static void find(const Pivots<Players>& pivots, const Spot* spots, int count, Reach& reach) {
    for (int first = 0; first < count; first += lanes) {
      const auto own = hn::LoadU(hn::Rebind<Spot, Tag>(), spots + first);
      const Flood flood(pivots, hn::PromoteTo(tag, own));
      hn::StoreU(flood.same_lap_, tag, &reach.same_lap[first]);
      hn::StoreU(flood.other_lap_, tag, &reach.other_lap[first]);
      reach.finishers |= hn::BitsFromMask(tag, hn::Ne(flood.finishes_, hn::Zero(tag))) << first;
    }
  }

 private:
  using Tag = hn::CappedTag<Bitboard, 8>;
  using Boards = hn::Vec<Tag>;
  static constexpr Tag tag{};
  static constexpr int lanes = hn::MaxLanes(tag);

  static bool any(Boards boards) { return !hn::AllBits0(tag, boards); }

  Flood(const Pivots<Players>& pivots, Boards spots) : pivots_(pivots) {
    // A spot's low byte is yyyyxxxx. The lowest bit of each coordinate is its parity, and the other
    // three are its column and row in the bitboard of that parity.
    const auto bits = [&](int shift, Bitboard mask) {
      return hn::And(hn::ShiftRightSame(spots, shift), hn::Set(tag, mask));
    };
    const Boards odd_column = bits(0, 0b1);
    const Boards square = hn::Or(bits(1, 0b000'111), bits(2, 0b111'000));
    parity_ = hn::Or(odd_column, bits(3, 0b10));
    skew_ = hn::Or(odd_column, bits(1, 0b1'000));
    const Boards start = hn::IfThenZeroElse(hn::TestBit(spots, hn::Set(tag, finished)),
                                            hn::Shl(hn::Set(tag, 1), square));
    HWY_UNROLL(20)
    for (int i = 0; i < pivots.size; ++i) along_[i] = pick(tag, pivots.along[i], parity_);

    // The two laps take turns, until neither has a new square to jump on from.
    const Boards racing = hn::VecFromMask(tag, hn::TestBit(spots, hn::Set(tag, lap)));
    Boards fresh = start;
    Boards fresh_on_other_lap = hn::Zero(tag);
    do {
      jump_on(fresh, same_lap_, racing, fresh_on_other_lap);
      fresh_on_other_lap = hn::AndNot(other_lap_, fresh_on_other_lap);
      if (any(fresh_on_other_lap)) jump_on(fresh_on_other_lap, other_lap_, hn::Not(racing), fresh);
      fresh = hn::AndNot(same_lap_, fresh);
    } while (any(hn::Or(fresh, fresh_on_other_lap)));
    same_lap_ = hn::Xor(same_lap_, start);
  }

  // Adds to `reached` all that `fresh` leads to short of the stream, and then hops across that.
  // `racing` is full in the lanes where this is the lap after the starting line.
  void jump_on(Boards& fresh, Boards& reached, Boards racing, Boards& fresh_on_other_lap) {
    do {
      reached = hn::Or(reached, fresh);
      fresh = hn::AndNot(reached, hop(fresh, [&](int i) { return along_[i]; }));
    } while (any(fresh));
    if (!pivots_.can_cross()) return;

    const Boards crossed =
        hop(reached, [&](int i) { return pick(tag, pivots_.across[i], parity_); });
    // Crossing forward starts the lap, or finishes it. Crossing back ends behind the line.
    const Boards forward = hn::And(crossed, hn::Set(tag, left_half));
    const Boards back = hn::Xor(crossed, forward);
    finishes_ = hn::OrAnd(finishes_, forward, racing);
    fresh_on_other_lap = hn::Or(fresh_on_other_lap, hn::BitwiseIfThenElse(racing, back, forward));
    fresh = hn::AndNot(hn::Or(racing, reached), back);
  }

  Boards hop(Boards from, auto landings) const {
    const Reflection<Tag> reflection(hn::Rol(from, skew_));
    // Several sums, so that none waits long for its last term.
    std::array<Boards, 3> to{hn::Zero(tag), hn::Zero(tag), hn::Zero(tag)};
    HWY_UNROLL(20)
    for (int i = 0; i < pivots_.size; ++i)
      to[i % 3] = hn::OrAnd(to[i % 3], reflection.in(*pivots_.entries[i]), landings(i));
    return hn::Or3(to[0], to[1], to[2]);
  }

  const Pivots<Players>& pivots_;
  Boards parity_;
  Boards skew_;  // skew_of() each lane
  std::array<Boards, Pivots<Players>::size> along_;
  Boards same_lap_ = hn::Zero(tag);
  Boards other_lap_ = hn::Zero(tag);
  Boards finishes_ = hn::Zero(tag);
};

}  // namespace outback::billabong::detail

#include "outback/engine/jackaroo/detail/movegen.hpp"

#include <algorithm>

#include "outback/engine/jackaroo/detail/obstacles.hpp"

namespace outback::jackaroo {
namespace {

using Kind = Move::Kind;

class Generator {
 public:
  Generator(const Rules& rules, const State& state, Moves& moves)
      : rules_(rules),
        state_(state),
        board_(state.board),
        obstacles_(rules, board_),
        seat_(board_.played_by(state.turn)),
        moves_(moves) {
    for_each_place(board_[seat_], [&](Place place) {
      const int reach = obstacles_.reach(seat_, place);
      *movers_.end() = {place, reach};
      movers_.grow(reach > 0);
    });
  }

  // Most of the time goes to mispredicted branches, so the common plays are found with masks.
  void add(Cards hand) {
    const auto holds = [&](Rank rank) { return hand.count(rank) > 0; };
    const bool can_enter = obstacles_.can_enter(seat_);
    for (const Rank rank : {ace, king}) {
      add_if(can_enter && holds(rank), Move::of(Kind::step, rank, seat_, {home, base_of(seat_)}));
    }
    if (holds(seven)) pieces_can_meet() ? add_crowded_splits() : add_splits();
    add_steps(hand);
    if (holds(four)) add_retreats();
    if (holds(jack)) add_swaps();
    if (rules_.king_sweeps && holds(king)) add_sweeps();
    if (rules_.five_moves_any && holds(five)) add_pushes();
    if (rules_.ten_burns && holds(ten) && state_.hand_sizes[seat_after(state_.turn)] > 0) {
      moves_.push_back(Move::of(Kind::burn, ten));
    }
  }

 private:
  struct Mover {
    Place place;
    int reach;
  };

  // Branch-free: which moves are legal is unpredictable.
  void add_if(bool legal, Move move) {
    *moves_.end() = move;
    moves_.grow(legal);
  }

  Move::Leg leg(Place from, int steps) const {
    return {from, Obstacles::ahead(seat_, from, steps)};
  }

  // Forward moves of one piece. Sixteen bits for each piece list them all in one loop.
  void add_steps(Cards hand) {
    const unsigned held = hand.rank_set();
    const unsigned forward = held & ~(1 << four | 1 << jack | 1 << king);
    const unsigned counts = forward << 1 | (held & 1 << ace) << 11;
    std::uint64_t steps = 0;
    for (int i = 0; i < movers_.size(); ++i) {
      steps |= std::uint64_t{counts & ((2U << movers_[i].reach) - 1)} << 16 * i;
    }
    for (; steps != 0; steps &= steps - 1) {
      const int bit = std::countr_zero(steps);
      const int count = bit % 16;
      const Move::Leg step = leg(movers_[bit / 16].place, count);
      // An Ace that lands on either of two own pieces leaves the same board.
      const bool repeats = rules_.pair == Rules::Pair::off && count == 11 &&
                           contains(board_[seat_], step.to) &&
                           contains(board_[seat_], leg(step.from, 1).to);
      add_if(!repeats, Move::of(Kind::step, count == 11 ? ace : count - 1, seat_, step));
    }
  }

  void add_retreats() {
    for_each_place(board_[seat_] & track, [&](Place from) {
      add_if(obstacles_.can_go_back_four(seat_, from),
             Move::of(Kind::step, four, seat_, {from, around(from, -4)}));
    });
  }

  // Whether, within six steps, one of the seat's pieces could matter to another.
  bool pieces_can_meet() const {
    const unsigned safe = safe_pattern(board_[seat_]);
    const unsigned unsettled = safe & 15 >> std::countl_one(static_cast<std::uint8_t>(safe << 4));
    const Places cells =
        (board_[seat_] & track) | (unsettled != 0 ? place_bit[gate_of(seat_) + 1] : 0);
    Places ahead = cells << 1 | cells << 2;
    ahead |= ahead << 2 | ahead << 4;
    return ((ahead | ahead >> track_length) & cells) != 0 || std::popcount(unsettled) > 1;
  }

  // The order of the legs cannot matter, and each split gives a board of its own.
  void add_splits() {
    for (const Mover* a = movers_.begin(); a != movers_.end(); ++a) {
      for (const Mover* b = a + 1; b != movers_.end(); ++b) {
        for (int steps = 1; steps < 7; ++steps) {
          add_if(
              (steps <= a->reach) & (7 - steps <= b->reach),
              Move::of(Kind::split, seven, seat_, leg(a->place, steps), leg(b->place, 7 - steps)));
        }
      }
    }
  }

  void add_crowded_splits() {
    // Any piece that dies is under one of the mover's, so the mover's places fix the whole result.
    FixedVector<Places, 4 * 3 * 6 + 4> outcomes;
    const auto is_new = [&](const Board& before, Move::Leg last) {
      const Places outcome = (before[seat_] ^ place_bit[last.from]) | place_bit[last.to];
      if (std::ranges::find(outcomes, outcome) != outcomes.end()) return false;
      outcomes.push_back(outcome);
      return true;
    };
    for (const auto [from, reach] : movers_) {
      if (reach >= 7) is_new(board_, leg(from, 7));
    }

    for (const auto [from, reach] : movers_) {
      for (int steps = std::min(reach, 6); steps > 0; --steps) {
        const Move::Leg first = leg(from, steps);
        Board between = board_;
        between.move(seat_, first.from, first.to);
        const Obstacles obstacles(rules_, between);
        for_each_place(between[seat_] & ~place_bit[first.to], [&](Place other) {
          if (obstacles.reach(seat_, other) < 7 - steps) return;
          const Move::Leg second = leg(other, 7 - steps);
          add_if(is_new(between, second), Move::of(Kind::split, seven, seat_, first, second));
        });
      }
    }
  }

  void add_swaps() {
    const Places loose = track & ~obstacles_.protected_cells();
    for (Seat a = 0; a < seats; ++a) {
      for (Seat b = a + 1; b < seats; ++b) {
        const bool allowed = rules_.jack_needs_own ? a == seat_ || b == seat_
                                                   : a % 2 != seat_ % 2 || b % 2 != seat_ % 2;
        if (!allowed) continue;
        for_each_place(board_[a] & loose, [&](Place x) {
          for_each_place(board_[b] & loose, [&](Place y) {
            moves_.push_back(
                Move::of(Kind::swap, jack, x < y ? a : b, {std::min(x, y), std::max(x, y)}));
          });
        });
      }
    }
  }

  void add_sweeps() {
    for_each_place(board_[seat_] & track, [&](Place from) {
      add_if(obstacles_.sweep_reach(seat_, from) >= 13,
             Move::of(Kind::sweep, king, seat_, leg(from, 13)));
    });
  }

  // A 5 played on another seat's piece.
  void add_pushes() {
    for (Seat other = seat_after(seat_); other != seat_; other = seat_after(other)) {
      const bool turns_off = other == partner_of(seat_);
      for_each_place(board_[other] & track & ~place_bit[base_of(other)], [&](Place from) {
        add_if(
            obstacles_.reach(other, from, turns_off) >= 5,
            Move::of(Kind::step, five, other, {from, Obstacles::ahead(other, from, 5, turns_off)}));
      });
    }
  }

  const Rules& rules_;
  const State& state_;
  const Board& board_;
  Obstacles obstacles_;
  Seat seat_;  // whose pieces are played
  FixedVector<Mover, pieces_each + 1> movers_;
  Moves& moves_;
};

}  // namespace

[[gnu::flatten]] void add_plays(const Rules& rules, const State& state, Cards hand, Moves& moves) {
  Generator(rules, state, moves).add(hand);
}

}  // namespace outback::jackaroo

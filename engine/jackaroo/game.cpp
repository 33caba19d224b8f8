#include "outback/engine/jackaroo/game.hpp"

#include <cstring>

#include "outback/engine/jackaroo/detail/checker.hpp"

namespace outback {

using namespace jackaroo;

std::string Jackaroo::spec() const {
  Spec spec(name);
  rules_.describe(spec);
  return spec.text();
}

State Jackaroo::empty_table() const {
  State state{};
  state.plies_left = jackaroo::seats * rules_.max_turns;
  state.result = unfinished;
  return state;
}

State Jackaroo::start(Rng& rng) const {
  State state = empty_table();
  state.dealer = rng.below<std::uint8_t>(jackaroo::seats);
  deal(state, rng);
  return state;
}

void Jackaroo::deal(State& state, Rng& rng) const {
  if (state.unseen().size() < 4 * jackaroo::seats) {
    state.fire_pile = {};
    state.dealer = seat_after(state.dealer);
  }
  const Cards unseen = state.unseen();
  FixedVector<Rank, deck_size + suits> pile;
  for (Rank rank = 0; rank < ranks; ++rank) {
    std::memset(pile.end(), rank, suits);
    pile.grow(unseen.count(rank));
  }
  const bool five_each = rules_.deals_five && pile.size() == largest_hand * jackaroo::seats;
  state.hand_sizes.fill(five_each ? largest_hand : 4);
  int left = pile.size();
  for (Cards& hand : state.hands) {
    for (int dealt = 0; dealt < state.hand_sizes[0]; ++dealt) {
      Rank& card = pile[rng.below(left)];
      hand += Cards::one(card);
      card = pile[--left];
    }
  }
  state.turn = seat_after(state.dealer);
  state.burned = false;
}

void Jackaroo::copy_deal(State& state, const State& dealt) const {
  Rng any(0);
  deal(state, any);
  state.hands = dealt.hands;
  state.hand_sizes = dealt.hand_sizes;
}

std::uint64_t Jackaroo::key(const State& state) {
  std::uint64_t key =
      hash_of(state.fire_pile.counts, std::bit_cast<std::uint32_t>(state.hand_sizes),
              state.dealer << 3 | state.turn << 1 | int{state.burned});
  for (Seat seat = 0; seat < jackaroo::seats; ++seat) {
    key += hash_of(seat, state.board[seat], state.board[seat] >> 64, state.hands[seat].counts);
  }
  return key;
}

// The places as four digits in base 81 for a split 7; otherwise the rank, the kind and two places.
std::int32_t Jackaroo::action(const State& /*state*/, Move move) {
  constexpr int places = home + 1;
  constexpr int legs = places * places;
  const auto number = [](Move::Leg leg) { return leg.from * places + leg.to; };
  if (move.kind == Move::Kind::fold) return 0;
  if (move.kind == Move::Kind::split)
    return (100 + number(move.legs[1])) * legs + number(move.legs[0]);
  return (1 + move.rank + (move.kind == Move::Kind::burn ? ranks : 0)) * legs +
         number(move.legs[0]);
}

int Jackaroo::worth(const Board& board, Seat seat) {
  int sum = 0;
  for_each_place(board[seat], [&](Place place) { sum += worth(seat, place); });
  return sum;
}

int Jackaroo::worth(Cards hand) {
  return 25 * hand.count(jack) + 14 * hand.count(ace) + 12 * hand.count(king) +
         12 * hand.count(four) + 9 * hand.count(seven);
}

// In tenths, so that ties are exact.
int Jackaroo::greedy_score(const State& state, Move move) {
  State next = state;
  play(next, move);
  int score = 10 * worth(next.hands[state.turn]);
  for (Seat seat = 0; seat < jackaroo::seats; ++seat) {
    score += (seat % 2 == state.turn % 2 ? 10 : -7) * worth(next.board, seat);
  }
  return score;
}

std::vector<Move> Jackaroo::reference_moves(const State& state) const {
  return Checker(rules_, state).legal_moves();
}

}  // namespace outback

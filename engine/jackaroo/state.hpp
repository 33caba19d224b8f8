#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "outback/engine/jackaroo/board.hpp"
#include "outback/engine/jackaroo/cards.hpp"

namespace outback::jackaroo {

struct State {
  Board board;
  std::array<Cards, seats> hands;  // the cards known; a view has fewer than hand_sizes says
  Cards fire_pile;
  std::array<std::uint8_t, seats> hand_sizes;
  std::int32_t plies_left;  // until the draw
  std::uint8_t dealer;
  std::uint8_t turn;
  bool burned;  // the seat to move must discard, after a `T burn`
  Result result;

  constexpr bool hands_are_empty() const { return std::bit_cast<std::uint32_t>(hand_sizes) == 0; }
  constexpr int hidden_cards(Seat seat) const { return hand_sizes[seat] - hands[seat].size(); }

  // The Card Pile, with any cards of the hands that are not known.
  constexpr Cards unseen() const {
    Cards cards = Cards::deck();
    for (const Cards hand : hands) cards -= hand;
    return cards -= fire_pile;
  }
};
static_assert(sizeof(State) == 128);

struct Move {
  enum class Kind : std::uint8_t { step, split, swap, sweep, burn, discard, fold };
  struct Leg {
    Place from;
    Place to;
    constexpr bool operator==(const Leg&) const = default;
  };

  Kind kind;
  Rank rank;
  std::uint8_t owner;  // whose piece moves; in a swap, whose is on the lower cell
  // A fold has no legs, and keeps its cards here instead.
  std::array<Leg, 2> legs;

  static constexpr Move of(Kind kind, Rank rank, Seat owner = 0, Leg first = {home, home},
                           Leg second = {home, home}) {
    return {kind, rank, static_cast<std::uint8_t>(owner), {first, second}};
  }

  static constexpr Move fold(Cards hand) {
    std::uint32_t packed = 0;
    hand.for_each_card([&](Rank rank) { packed = packed << 4 | (rank + 1); });
    return {Kind::fold, 0, 0, std::bit_cast<std::array<Leg, 2>>(packed)};
  }

  constexpr Cards cards() const {
    if (kind != Kind::fold) return Cards::one(rank);
    Cards cards;
    for (auto packed = std::bit_cast<std::uint32_t>(legs); packed != 0; packed >>= 4) {
      cards += Cards::one((packed & 15) - 1);
    }
    return cards;
  }

  constexpr bool operator==(const Move&) const = default;
};

// The five richest ranks: a Jack pairs pieces of different seats, a 7 splits six ways between
// ordered pairs or stays whole, a 5 moves any piece, an Ace enters or moves two ways, and no other
// rank has more than five plays.
inline constexpr int max_moves = 16 * 12 / 2 + (4 * 3 * 6 + 4) + 16 + (1 + 2 * 4) + 5;

using Moves = FixedVector<Move, max_moves + move_list_slack>;

inline void move_pieces(Board& board, Move move) {
  const auto [from, to] = move.legs[0];
  switch (move.kind) {
    case Move::Kind::swap: {
      const Places both = place_bit[from] | place_bit[to];
      board[board.owner(to)] ^= both;
      board[move.owner] ^= both;
      return;
    }
    case Move::Kind::sweep: {
      const Place last = on_track(to) ? to : gate_of(move.owner);
      for (Place cell = from; cell != last;) board.send_home(place_bit[cell = around(cell, 1)]);
      board.move(move.owner, from, to);
      return;
    }
    case Move::Kind::split:
      board.move(move.owner, from, to);
      board.move(move.owner, move.legs[1].from, move.legs[1].to);
      return;
    case Move::Kind::fold:
      return;
    default:  // a discard or a burn goes from Home to Home, which changes nothing
      board.move(move.owner, from, to);
  }
}

}  // namespace outback::jackaroo

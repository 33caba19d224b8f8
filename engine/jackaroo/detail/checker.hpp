#pragma once

// The rules written plainly, a step at a time. They judge typed moves and say which rule one
// breaks, and are the reference for the fast generator.

#include <optional>
#include <string>
#include <vector>

#include "outback/engine/jackaroo/rules.hpp"
#include "outback/engine/jackaroo/state.hpp"

namespace outback::jackaroo {

std::string place_text(Place place);
// A letter for each card, then a `?` for each hidden one.
std::string card_letters(Cards cards, int hidden = 0);

class Checker {
 public:
  // The rule that is broken, if one is.
  using Fault = std::optional<std::string>;

  Checker(const Rules& rules, const State& state);

  // Where the hand is hidden, the move's cards need only be possible.
  Fault fault(Move move) const;
  // Every legal way to write every move.
  std::vector<Move> legal_moves() const;
  // Every place that the piece enters on this leg of a legal move.
  std::vector<Place> places_entered(Move move, Move::Leg leg) const;

 private:
  struct Stride {
    int steps;  // negative for backwards
    bool sweeps = false;
  };

  bool is_protected(const Board& board, Place cell) const;
  std::vector<Place> path(Seat owner, Place from, int steps) const;
  std::optional<int> steps_of(Seat owner, Move::Leg leg) const;
  std::vector<Stride> strides(Rank rank) const;
  std::vector<Move> plays(Rank rank) const;
  void add_splits(Place from, std::vector<Move>& moves) const;

  Fault hand_fault(Cards cards) const;
  Fault discard_fault(Move move) const;
  Fault play_fault(Move move) const;
  Fault step_fault(Move move) const;
  Fault entry_fault(Move move) const;
  Fault split_fault(Move move) const;
  Fault swap_fault(Move move) const;
  Fault piece_fault(const Board& board, Place from) const;
  Fault path_fault(const Board& board, Seat owner, Place from, Stride stride) const;

  Rules rules_;
  State state_;
  Seat played_;  // whose pieces are played
};

}  // namespace outback::jackaroo

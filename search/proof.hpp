#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "outback/engine/game.hpp"

namespace outback {

// A result that a search has shown to be certain under best play, from the mover's side.
struct Proven {
  enum class Outcome : std::uint8_t { win, draw, loss };

  Outcome outcome;
  int plies;  // to the end, along the proof that was found. A quicker win may exist

  bool operator==(const Proven&) const = default;
};

// With two seats.
constexpr Result result_of(const Proven& proven, Seat mover) {
  if (proven.outcome == Proven::Outcome::draw) return drawn;
  return static_cast<Result>(proven.outcome == Proven::Outcome::win ? mover : 1 - mover);
}

// Higher is better for the mover: quick wins, draws, moves that are not proven, and slow losses.
constexpr int preference(const std::optional<Proven>& proven) {
  constexpr int beyond_any_length = 1 << 30;
  if (!proven) return 0;
  if (proven->outcome == Proven::Outcome::draw) return 1;
  return (proven->outcome == Proven::Outcome::win ? 1 : -1) * (beyond_any_length - proven->plies);
}

namespace detail {

// The same inside a tree, for no seat in particular.
struct Proof {
  static constexpr int most_plies = 127;

  Result result = unfinished;
  std::uint8_t plies : 7 = 0;  // saturating
  // With more than two teams: a seat that loses either way picks the winner, so this is a guess.
  std::uint8_t assumed : 1 = 0;

  bool known() const { return result != unfinished; }
  bool wins(Team team) const { return result == team; }
  bool loses(Team team) const { return known() && result != team && result != drawn; }

  Proof one_ply_earlier() const {
    Proof earlier = *this;
    earlier.plies = std::min(plies + 1, most_plies);
    return earlier;
  }

  // Higher is better for the team: fast wins, then draws and open positions, then slow losses.
  int rank(Team team) const {
    if (wins(team)) return most_plies + 1 - plies;
    return loses(team) ? plies - most_plies - 1 : 0;
  }

  // Whether `team` could upset this, its best result, by taking `other` instead.
  bool is_doubted_by(Proof other, Team team) const {
    return !wins(team) && (other.assumed || (loses(team) && other.result != result));
  }

  std::optional<Proven> certain_for(Team team) const {
    using enum Proven::Outcome;
    if (!known() || assumed) return std::nullopt;
    return Proven{wins(team) ? win : loses(team) ? loss : draw, plies};
  }
};

}  // namespace detail
}  // namespace outback

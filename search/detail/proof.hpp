#pragma once

#include <algorithm>
#include <cstdint>

#include "outback/engine/game.hpp"

namespace outback::detail {

// A result that is certain if every seat plays its best.
struct Proof {
  Result result = unfinished;
  std::uint8_t plies = 0;  // until the end, saturating

  bool known() const { return result != unfinished; }
  bool wins(Team team) const { return result == team; }
  bool loses(Team team) const { return known() && result != team && result != drawn; }

  Proof one_ply_earlier() const {
    return {result, static_cast<std::uint8_t>(std::min(plies + 1, 255))};
  }

  // Higher is better for the team: fast wins, then draws and open positions, then slow losses.
  int rank(Team team) const {
    if (wins(team)) return 256 - plies;
    return loses(team) ? plies - 256 : 0;
  }
};

}  // namespace outback::detail

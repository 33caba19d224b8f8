#pragma once

#include <set>

#include "support/games.hpp"

namespace outback::test {

// Each side must keep threatening, and neither can win.
inline constexpr const char* stand_off = "rg race r R10,9 R9,10 G13,6";

// A race with so many kangaroos of each colour, crowded around the finish. A few have yet to start.
inline Billabong::State crowded_ending(const Billabong& game, const std::vector<int>& kangaroos,
                                       Rng& rng) {
  std::string text = formatted("{} race r", std::string("rgby", game.seats()));
  std::set<std::pair<int, int>> taken;
  const int spread = 2 + rng.below(4);
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    for (int placed = 0; placed < kangaroos[seat];) {
      const int x = rng.below(8) == 0 ? 8 : 9 + rng.below(spread);
      const int y = 14 - rng.below(4 + spread);
      if (!billabong::is_land({x - 1, y - 1}) || !taken.emplace(x, y).second) continue;
      text += formatted(" {}{},{}", (rng.below(12) == 0 ? "rgby" : "RGBY")[seat], x, y);
      ++placed;
    }
  }
  return game.parse_position(text);
}

}  // namespace outback::test

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace outback {

// The games between two entrants on one opening and one sequence of deals.
struct RatedGroup {
  std::int64_t opening;  // groups with the same number share their luck, whoever played them
  int a;
  int b;
  int games;
  double score;  // a's mean
};

// Both are empty for an entrant that no chain of games joins to the anchor.
struct Rating {
  std::optional<double> elo;
  std::optional<double> error;  // half the 95% interval of the difference from the anchor
};

// Maximum-likelihood ratings, under which a scores score_at(its Elo less b's, teams). Where no
// finite ratings fit, each pairing that is to blame counts one drawn game more than it played.
std::vector<Rating> rate(std::vector<RatedGroup> groups, int entrants, int teams, int anchor);

}  // namespace outback

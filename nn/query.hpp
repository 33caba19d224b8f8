#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "outback/engine/game.hpp"

namespace outback {

// A row of an embedding table.
using Feature = std::uint16_t;

inline constexpr int most_features = 256;
inline constexpr int features_per_move = 4;
using MoveFeatures = std::array<Feature, features_per_move>;

// One position as a network sees it. An encoder fills it in, with logits from the game's head
// start, and a network adds its corrections to those logits.
struct Query {
  FixedVector<Feature, most_features> features;
  // By team, the viewer's first. Their softmax is each team's expected score.
  std::array<float, max_seats> team_logits{};
  std::vector<MoveFeatures> moves;
  std::vector<float> move_logits;

  void reset(std::size_t move_count) {
    features.clear();
    team_logits = {};
    moves.resize(move_count);
    move_logits.resize(move_count);
  }
};

// Where a seat's team comes in a Query made for `viewer`.
constexpr int team_slot(Seat seat, Seat viewer, int teams) {
  return (seat + teams * max_seats - viewer) % teams;
}

}  // namespace outback

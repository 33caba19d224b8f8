#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "outback/engine/game.hpp"

namespace outback {

// A row of an embedding table.
using Feature = std::uint16_t;

inline constexpr int most_features = 256;

// One position as a network sees it. An encoder fills it in, with logits from the game's head
// start, and a network adds its corrections to those logits.
struct Query {
  FixedVector<Feature, most_features> features;
  // By team, the viewer's first. Their softmax is each team's expected score.
  std::array<float, max_seats> team_logits{};
  std::vector<Feature> move_features;  // for each move in turn, one from each block
  std::vector<float> move_logits;
  // Whether the encoder may spend far longer than usual on the moves, as at a search's root.
  bool thorough = false;

  void reset(bool is_thorough) {
    features.clear();
    team_logits = {};
    move_features.clear();
    move_logits.clear();
    thorough = is_thorough;
  }

  // Makes room for the moves, and returns a function that sets one: set(index, features, logit).
  template <std::size_t Blocks>
  auto move_setter(std::size_t moves) {
    move_features.resize(moves * Blocks);
    move_logits.resize(moves);
    return [this](std::size_t move, const std::array<Feature, Blocks>& rows, float logit) {
      std::ranges::copy(rows, &move_features[move * Blocks]);
      move_logits[move] = logit;
    };
  }
};

// Where a seat's team comes in a Query made for `viewer`.
constexpr int team_slot(Seat seat, Seat viewer, int teams) {
  return (seat + teams * max_seats - viewer) % teams;
}

}  // namespace outback

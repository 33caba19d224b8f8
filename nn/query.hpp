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

// Any encoder may be a newcomer's, so this is checked in every build.
[[noreturn]] void refuse_more_features();
using FeatureList = FixedVector<Feature, most_features, refuse_more_features>;

// One position as a network sees it. An encoder fills it in, with logits from the game's head
// start.
struct Query {
  Seat viewer = 0;
  FeatureList features{};
  // By team, the viewer's first. Their softmax is each team's expected score.
  std::array<float, max_seats> team_logits{};
  std::vector<Feature> move_features{};  // for each move in turn, one from each block
  std::vector<float> move_logits{};
  // Whether the encoder may spend far longer than usual on the moves, as at a search's root.
  bool thorough = false;
  // The tables' sizes when encode() last looked them up.
  struct Limits {
    int features = 0;
    int move_features = 0;
    std::vector<int> move_block_ends{};
  } limits{};

  // What the network reads.
  enum class Inputs : std::uint8_t { sparse, dense, both } inputs = Inputs::sparse;
  struct Dense {
    std::vector<float> observation;
    std::vector<std::int32_t> actions;  // for each move
    std::vector<float> history;         // observations of earlier positions, the latest last
  } dense{};

  // A bit for each of the first 32 blocks in which every move has the same row. It is only a hint,
  // with which a network can add those rows once.
  std::uint32_t uniform_move_blocks = 0;
  // If not, a network may leave its answer's values as they are.
  bool wants_values = true;

  void reset(bool is_thorough) {
    features.clear();
    team_logits = {};
    move_features.clear();
    move_logits.clear();
    thorough = is_thorough;
    uniform_move_blocks = 0;
    wants_values = true;
  }

  // Makes room for the moves, and returns a function that sets one: set(index, features, logit).
  template <std::size_t Blocks>
  auto move_setter(std::size_t moves) {
    move_features.resize(moves * Blocks);
    move_logits.resize(moves);
    return [this](std::size_t move, const std::array<Feature, Blocks>& rows, float logit) {
      move_logits.at(move) = logit;
      std::ranges::copy(rows, &move_features[move * Blocks]);
    };
  }
};

// Where a seat's team comes in a Query made for `viewer`.
constexpr int team_slot(Seat seat, Seat viewer, int teams) {
  return (seat + teams * max_seats - viewer) % teams;
}

}  // namespace outback

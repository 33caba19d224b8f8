#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "outback/nn/learning/samples.hpp"
#include "outback/selfplay/games/record.hpp"

namespace outback {

using Seats = std::bitset<max_seats>;

// The `targets` table of a run's settings.
struct TargetSettings {
  double lambda = 0.8;
  double policy_memory = 0.8;
  double policy_share = 1;
  // Of the `long_search` table.
  double long_lambda = 0.5;
  int long_weight = 1;
};

// One game's training samples, with what it takes to make their features again.
struct GameData {
  GameRecord record;
  Samples samples;
  // For each sample. Its position is the one before move number `ply`, as seen by `seat`, who
  // made that move. If `after` is 1 it is the one just after, and from 2 on, the one after a legal
  // move, counted in the order of their actions.
  std::vector<std::int32_t> plies;
  std::vector<std::uint8_t> after;
  std::vector<std::uint8_t> seats;
  std::vector<std::int32_t> actions;  // for each of the samples' moves
  std::string views;  // each sample's position as text, a line each; only when asked for
  std::int64_t sims = 0;
};

}  // namespace outback

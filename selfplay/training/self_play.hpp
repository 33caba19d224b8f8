#pragma once

#include <memory>
#include <vector>

#include "outback/selfplay/any_game.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// One thread's self-play. It keeps several games in flight, so that their leaves fill a batch.
class SelfPlay {
 public:
  // The arguments must outlive it.
  SelfPlay(const AnyGame& game, const TrainSettings& settings,
           std::span<const std::string> openings)
      : game_(&game), settings_(&settings), openings_(openings) {}

  // Plays `count` games numbered from `first`. It returns none if the deadline passes first.
  std::vector<GameData> play(const Network& network, std::int64_t first, int count,
                             const Deadline& deadline = Deadline());

 private:
  const AnyGame* game_;
  const TrainSettings* settings_;
  std::span<const std::string> openings_;
  std::vector<std::unique_ptr<SelfPlayer>> players_;
  std::vector<Query> queries_;
};

}  // namespace outback

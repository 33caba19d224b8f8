#pragma once

#include <map>
#include <memory>

#include "outback/nn/inference/network.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// A run's networks at its checkpoints, for `seats.past_share` of its games to be played against.
class PastNetworks {
 public:
  // They are thinned as the checkpoints' files are, so a resumed run has the same ones.
  void add(std::int64_t games, std::shared_ptr<const Network> network,
           const TrainSettings& settings);
  // Null for a game that is not against one.
  std::shared_ptr<const Network> rival_in(std::int64_t game_number,
                                          const TrainSettings& settings) const;

 private:
  std::map<std::int64_t, std::shared_ptr<const Network>> by_games_;
};

}  // namespace outback

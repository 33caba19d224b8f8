#pragma once

#include <functional>
#include <map>

#include "outback/engine/base/latest.hpp"
#include "outback/selfplay/training/self_play/past_networks.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

namespace outback {

// The network in training, as it was last published.
struct PlayingWeights {
  std::shared_ptr<const Network> network;
  std::int64_t games;  // that it had learned from
  std::function<Model()> model{};
  std::shared_ptr<const PastNetworks> past{};
};

// A training game, with what the metrics want to know of how it was played.
struct PlayedGame {
  // One thread's, since its last game.
  struct Effort {
    double seconds = 0;
    std::int64_t leaves = 0;
    double batches = 0;
  };

  GameData data;
  std::int64_t weights_games = 0;  // of the weights that it began with
  Effort effort{};
};

// One thread's training games, without end. A finished game's place is filled at once, so batches
// stay full, and that is also when the newest weights are taken up.
class alignas(64) SelfPlayStream {
 public:
  // The references must outlive the stream.
  SelfPlayStream(const Spares<SelfPlayer>& players, const TrainSettings& settings,
                 InFlight in_flight, const Latest<PlayingWeights>& latest);

  // Plays for a few evaluations, and returns the games that have ended. `next` gives those to
  // start. Throws Interrupted once the players' deadline has passed.
  std::vector<PlayedGame> advance(const std::function<UnfinishedGame()>& next);
  // After a stop: any that ended in the last call, and those in flight.
  std::vector<PlayedGame> take_finished() { return std::exchange(finished_, {}); }
  std::vector<UnfinishedGame> unfinished() const;

 private:
  void begin(const UnfinishedGame& game);

  const Spares<SelfPlayer>& players_;
  const TrainSettings& settings_;
  const Latest<PlayingWeights>& latest_;
  std::shared_ptr<const PlayingWeights> weights_;
  std::map<std::int64_t, std::shared_ptr<SelfPlayer>> playing_;  // by the game's number
  std::vector<PlayedGame> finished_;
  PlayedGame::Effort effort_;
  Flight flight_;
};

}  // namespace outback

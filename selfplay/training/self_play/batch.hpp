#pragma once

#include <memory>
#include <vector>

#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// All that decides a stream of self-play games, but for the weights of a network in training.
struct SelfPlayPlan {
  TrainSettings settings;
  std::vector<std::string> openings{};
  std::vector<BotConfig> recorded{};  // one for all seats, or a team's; none in a training run
  // In a training run, the bots of the `seats` table.
  std::vector<BotConfig> against{};
  std::vector<BotConfig> fixed_partner{};
};

// One thread's self-play. It keeps several games in flight, so that their leaves fill a batch.
class SelfPlayBatch {
 public:
  // The arguments must outlive it.
  SelfPlayBatch(const AnyGame& game, const SelfPlayPlan& plan) : game_(&game), plan_(&plan) {}

  int in_flight() const { return in_flight_; }
  void begin(std::int64_t number, const std::atomic<bool>* stop,
             std::shared_ptr<const Network> past = nullptr);
  // Takes each game to its next leaf, and evaluates those together. The games that end instead are
  // added to `finished`. `network` is the one in training, if there is one.
  void advance(const Network* network, std::vector<GameData>& finished);

  // Plays `count` games numbered from `first`, and returns none if the deadline passes first.
  std::vector<GameData> play(const Network* network, std::int64_t first, int count,
                             const Deadline& deadline = Deadline());

 private:
  void group_by_network();

  const AnyGame* game_;
  const SelfPlayPlan* plan_;
  // The first `in_flight_` of each are in use.
  std::vector<std::unique_ptr<SelfPlayer>> players_;
  std::vector<Query> queries_;
  int in_flight_ = 0;
};

}  // namespace outback

#pragma once

#include <memory>
#include <vector>

#include "outback/engine/base/spares.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/games/table.hpp"
#include "outback/selfplay/training/self_play/detail/context.hpp"

namespace outback {

// All that decides a stream of self-play games, but for the weights of a network in training.
struct SelfPlayPlan {
  TrainSettings settings;
  std::vector<std::string> openings{};
  std::vector<BotConfig> recorded{};  // one for all seats, or a team's; none in a training run
  // In a training run, the bots of the `seats` table.
  std::vector<BotConfig> against{};
  std::vector<BotConfig> fixed_partner{};

  // For each of so many threads. `learner` is the network in training, if there is one.
  InFlight in_flight(const AnyGame& game, const Network* learner, int threads) const;
};

// The rules that games take in turn, if `play.rules` lists any. Throws an InputError.
std::vector<std::shared_ptr<const AnyGame>> games_in_turn(const AnyGame& game,
                                                          const TrainSettings& settings);

// A self-play game that a stop has left in flight.
struct UnfinishedGame {
  std::int64_t number = 0;
  std::uint64_t chance = 0;  // the state of its random stream
  std::vector<float> progress{};
};

// Plays self-play games one at a time, for both `train` and `selfplay`. Players sit in *places*,
// and the first place is in the learner's team. Where some players only stand in, the places move
// round the seats from game to game.
class SelfPlayer {
 public:
  // The references must outlive it. Its games throw Interrupted once the deadline has passed.
  SelfPlayer(const AnyGame& game, const SelfPlayPlan& plan, const Deadline& deadline = {});

  // The network in training, from now on. A run must give it before the first game.
  void use(const std::shared_ptr<const Network>& learner) {
    if (learner_ != learner) learner_ = learner;
  }
  // A game's number is its seed. `past` plays the learner's rivals, and gives no samples.
  void begin(const UnfinishedGame& game, std::shared_ptr<const Network> past = nullptr);
  // As a Flight's task.
  std::optional<GameData> advance(Questions& questions);
  UnfinishedGame save() const;

 private:
  struct Place {
    Table::Player player;
    Budget budget{};  // of a fixed bot
    bool is_fixed = false;
  };
  // Under one set of rules.
  struct Lineup {
    const AnyGame* game;
    std::vector<Place> places{};
    AnyBot* past = nullptr;
  };

  BotConfig learner_config(const AnyGame& game) const;
  AnyBot* keep(std::unique_ptr<AnyBot> bot) { return bots_.emplace_back(std::move(bot)).get(); }
  void fill(Lineup& lineup);
  std::vector<Place> seat_players(Lineup& lineup);

  const SelfPlayPlan& plan_;
  Deadline deadline_;
  std::vector<std::shared_ptr<const AnyGame>> other_rules_;
  SelfPlayContext context_;
  std::shared_ptr<const Network> learner_;
  std::shared_ptr<const Network> past_;
  std::vector<std::unique_ptr<AnyBot>> bots_;
  std::vector<Lineup> lineups_;

  Table table_;
  std::int64_t number_ = 0;
  Seats sampled_;
};

// Plays games with these numbers to their ends, on this thread.
std::vector<GameData> play_alone(const Spares<SelfPlayer>& players,
                                 const std::shared_ptr<const Network>& learner, std::int64_t first,
                                 int count);
Spares<SelfPlayer> spare_players(const AnyGame& game, const SelfPlayPlan& plan,
                                 const Deadline& deadline = {});
// A Flight's task, which takes a player when it starts.
std::function<std::optional<GameData>(Questions&)> self_play_game(
    const Spares<SelfPlayer>& players, std::int64_t number,
    std::shared_ptr<const Network> learner = nullptr);

}  // namespace outback

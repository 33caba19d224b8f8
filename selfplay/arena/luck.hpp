#pragma once

// Taking the luck of the deals out of results.

#include <filesystem>
#include <functional>

#include "outback/selfplay/arena/results.hpp"

namespace outback {

// Judges deals once a game is over, with its players' networks and the game's shipped agent. Any
// thread may use it.
class LuckMeter {
 public:
  // Throws an InputError if the game has no deals, or no agent.
  explicit LuckMeter(const AnyGame& game);

  // For GameRecord::luck. The record needs only its seed and its start.
  std::vector<double> measure(const AnyEpisode& played, const GameRecord& record,
                              std::span<const BotConfig* const> by_seat) const;

  // Adds `luck` to each game between those entrants that lacks it, and changes nothing else in the
  // file. A stop keeps what has been measured.
  void add_to_file(const std::filesystem::path& path, const Results& results, int threads,
                   const Deadline& deadline,
                   const std::function<void(double done)>& progress) const;

 private:
  const AnyGame& game_;
  std::shared_ptr<const Network> network_;
};

// Throws an InputError if the game's luck cannot be corrected.
Scoring scoring_for(const AnyGame& game, bool correct_luck);

}  // namespace outback

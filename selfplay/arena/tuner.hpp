#pragma once

#include <functional>
#include <string>
#include <vector>

#include "outback/selfplay/arena/match.hpp"

namespace outback {

// One of a tree bot's keys, on its way to a better value.
struct TunedKey {
  std::string name;
  double low;
  double high;
  bool is_whole;
  double start;
  double step;  // the two sides of a game are this far above and below
  double value;

  // From `NAME` or `NAME=STEP`. The step is otherwise a quarter of the bot's value. Throws an
  // InputError.
  static TunedKey parse(std::string_view text, const BotConfig& bot);
  // The nearest value that the key takes.
  double allowed(double wanted) const;
};

// Tunes all the keys at once by SPSA (Spall, 1992), in games of the bot against itself. Each round
// moves every key up or down at random for one side, and the opposite way for the other, and then
// moves all towards the winner's. `progress` hears the games played after each round. The result
// is the mean of the values over the last half of the games.
std::vector<TunedKey> tune(
    const AnyGame& game, const BotConfig& bot, std::vector<TunedKey> keys, std::int64_t games,
    const PlayOptions& options,
    const std::function<void(std::int64_t, std::span<const TunedKey>)>& progress);

// The bot's text, with these values.
std::string tuned_text(const BotConfig& bot, std::span<const TunedKey> keys);

}  // namespace outback

#pragma once

#include <map>
#include <string>
#include <vector>

#include "outback/selfplay/match.hpp"
#include "outback/tools/command.hpp"

namespace outback::cli {

inline constexpr Option define_option{"--define", "Make NAME stand for a bot, as in me+greedy",
                                      "NAME=BOT", Need::repeatable};
inline constexpr Option opening_option{
    "--opening", "random (default), none for the game's start, or a file with a position a line",
    "HOW"};

// What each --define stands for, by its name in lowercase.
using Aliases = std::map<std::string, std::string, std::less<>>;
Aliases read_aliases(const Arguments& arguments);

// Turns the command line's texts into bots, with its aliases, its device and its cap on threads.
class Roster {
 public:
  Roster(const AnyGame& game, const Arguments& arguments);

  // The text with an alias replaced by what it stands for.
  std::string resolve(std::string_view text) const;
  BotConfig bot(std::string_view text);
  // A bot, or `A+B` for unlike partners.
  Entrant entrant(std::string_view text);

  // How to play games with the bots made so far: as many at once as their own threads allow.
  PlayOptions play_options() const;

 private:
  const AnyGame& game_;
  const Arguments& arguments_;
  std::string device_;
  Aliases aliases_;
  int most_bot_threads_ = 1;
};

// Numbers equal labels: "greedy", "greedy #2".
void number_equal_labels(std::span<Entrant> entrants);

}  // namespace outback::cli

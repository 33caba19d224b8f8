#pragma once

// How commands are told about bots, and where their games begin.

#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/tools/cli/command.hpp"

namespace outback::cli {

inline constexpr Option define_option{"--define", "Make NAME stand for a bot, as in me+greedy",
                                      "NAME=BOT", Need::repeatable};
inline constexpr Option opening_option{
    "--opening", "random (default), none for the game's start, or a file with a position a line",
    "HOW"};

inline constexpr Option correct_luck_option{
    "--correct-luck", "In a game with deals, take their luck out of each result"};

inline BotOptions bot_options(const Arguments& arguments) {
  return {.aliases = parse_aliases(arguments.all("--define"), arguments.games()),
          .device = arguments.device(),
          .threads = arguments.threads(),
          .portable = arguments.coordinator() != nullptr};
}

}  // namespace outback::cli

#pragma once

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"

namespace outback::server {

struct Options {
  std::span<const GameEntry> games;
  std::vector<std::string> folders;  // runs, tournaments and studies, or folders of them
  BotOptions bots;
  std::uint64_t seed;           // for analysis
  std::uint64_t game_seed = 1;  // for the games that people play
  Warn warn;
};

}  // namespace outback::server

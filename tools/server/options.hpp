#pragma once

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"

namespace outback::server {

struct Options {
  std::span<const GameEntry> games;
  std::vector<std::string> folders;  // runs, tournaments and studies, or folders of them
  BotOptions bots;
  std::uint64_t seed;
  Warn warn;
};

}  // namespace outback::server

#pragma once

#include <map>
#include <string>
#include <vector>

#include "outback/selfplay/bots/bots.hpp"

namespace outback {

// The bot that each name stands for, by the name in lowercase.
using Aliases = std::map<std::string, std::string, std::less<>>;
// Each definition is NAME=BOT.
Aliases parse_aliases(std::span<const std::string> definitions, std::span<const GameEntry> games);

// Bots that a host program makes, by the text that stands for each.
using HostBots = std::map<std::string, std::function<BotConfig(const AnyGame&)>, std::less<>>;

struct BotOptions {
  Aliases aliases{};
  std::string device = "cpu";
  int threads = 1;        // the most that may be busy
  bool portable = false;  // bots keep their model files, for other ranks
  HostBots host_bots{};
  bool dry_run = false;  // no outside engine is started
};

// Turns users' texts into bots for one game.
class BotFactory {
 public:
  BotFactory(const AnyGame& game, BotOptions options) : game_(game), options_(std::move(options)) {}

  const AnyGame& game() const { return game_; }
  // The text with an alias replaced by what it stands for.
  std::string resolve(std::string_view text) const;
  BotConfig bot(std::string_view text);
  // One bot, or with `A+B` one for each seat of a team.
  std::vector<BotConfig> partners(std::string_view text);

  // Threads that may each play games, given how many the bots made so far need for a search.
  int game_threads() const { return options_.threads / most_bot_threads_; }

 private:
  const AnyGame& game_;
  BotOptions options_;
  int most_bot_threads_ = 1;
};

}  // namespace outback

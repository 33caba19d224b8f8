#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "outback/selfplay/match.hpp"

namespace outback {

// Plays one thread's games. It keeps its bots from game to game, since some are slow to start.
class Table {
 public:
  // The arguments, and the configs in each request, must outlive it.
  Table(const AnyGame& game, const PlayOptions& options) : game_(game), options_(options) {}

  Table(Table&&) = default;

  struct Request {
    std::vector<const BotConfig*> by_seat;
    std::int64_t group;
    std::int64_t number;
    std::string transcript{};  // how the names of its transcripts begin, if any are kept
  };

  // Throws Interrupted once the deadline has passed.
  GameData play(const Request& request);

 private:
  std::vector<AnyBot*> seat_bots(std::span<const BotConfig* const> by_seat);

  const AnyGame& game_;
  const PlayOptions& options_;
  std::map<const BotConfig*, std::vector<std::unique_ptr<AnyBot>>> bots_;
};

}  // namespace outback

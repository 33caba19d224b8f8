#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "outback/engine/base/spares.hpp"
#include "outback/selfplay/arena/luck.hpp"
#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/games/table.hpp"

namespace outback {

// Plays a match's games, one at a time. It keeps its bots from game to game, since some are slow to
// start.
class GameRunner {
 public:
  // The arguments, and the configs in each request, must outlive it.
  GameRunner(const AnyGame& game, const PlayOptions& options,
             std::shared_ptr<const LuckMeter> luck_meter)
      : game_(game), options_(options), luck_meter_(std::move(luck_meter)) {}

  struct Request {
    std::vector<const BotConfig*> by_seat;
    std::int64_t group;
    std::int64_t number;
    std::string transcript{};  // how the names of its transcripts begin, if any are kept
  };

  // A Flight's task, which ends by giving the record. It throws Interrupted once the deadline has
  // passed. It takes a runner only when it starts.
  using Game = std::function<std::optional<GameRecord>(Questions&)>;
  static Game game(const Spares<GameRunner>& runners, Request request);
  static Spares<GameRunner> spares(const AnyGame& game, const PlayOptions& options);

 private:
  std::vector<Table::Player> seat_bots(std::span<const BotConfig* const> by_seat);
  void begin(const Request& request);
  std::optional<GameRecord> advance(const Request& request, bool is_first, Questions& questions);

  const AnyGame& game_;
  const PlayOptions& options_;
  std::shared_ptr<const LuckMeter> luck_meter_;
  Table table_;
  std::map<const BotConfig*, std::vector<std::unique_ptr<AnyBot>>> bots_;
};

}  // namespace outback

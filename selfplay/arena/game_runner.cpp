#include "outback/selfplay/arena/game_runner.hpp"

#include <algorithm>

#include "outback/engine/base/format.hpp"

namespace outback {

Spares<GameRunner> GameRunner::spares(const AnyGame& game, const PlayOptions& options) {
  const auto meter =
      options.scoring == Scoring::luck_corrected ? std::make_shared<LuckMeter>(game) : nullptr;
  return Spares<GameRunner>(
      [&game, &options, meter] { return std::make_unique<GameRunner>(game, options, meter); });
}

GameRunner::Game GameRunner::game(const Spares<GameRunner>& runners, Request request) {
  return [&runners, own = std::move(request),
          runner = std::shared_ptr<GameRunner>()](Questions& questions) mutable {
    const bool is_first = !runner;
    if (is_first) runner = runners.take();
    return runner->advance(own, is_first, questions);
  };
}

// Each seat gets an instance of its own, so that partners share nothing.
std::vector<Table::Player> GameRunner::seat_bots(std::span<const BotConfig* const> by_seat) {
  // With many games in flight, idle bots' trees would multiply the memory.
  const std::size_t most_kept = options_.in_flight.games > 1 ? 0 : 8;
  if (bots_.size() > most_kept) {
    std::erase_if(bots_,
                  [&](const auto& kept) { return std::ranges::count(by_seat, kept.first) == 0; });
  }
  std::vector<Table::Player> seated;
  for (const BotConfig* config : by_seat) {
    const auto copy = std::ranges::count(by_seat.first(seated.size()), config);
    auto& instances = bots_[config];
    if (std::ssize(instances) == copy) instances.push_back(game_.bot(*config));
    seated.push_back({instances[copy].get(), config->label});
  }
  return seated;
}

void GameRunner::begin(const Request& request) {
  const std::uint64_t group_seed = hash_of(options_.seed, Stream::opening, request.group);
  const auto seating = [&](Seat seat) -> AnyBot::Seating {
    return {seat, hash_of(options_.seed, Stream::bot, request.number, seat) & most_bot_seed,
            request.transcript.empty() ? "" : formatted("{}-seat{}.log", request.transcript, seat)};
  };
  table_.begin(options_.openings.begin(game_, request.group, group_seed), group_seed,
               seat_bots(request.by_seat), seating, options_.deadline);
}

std::optional<GameRecord> GameRunner::advance(const Request& request, bool is_first,
                                              Questions& questions) {
  std::optional<Forfeit> forfeit;
  try {
    if (is_first) begin(request);
    if (!table_.advance(questions)) return std::nullopt;
  } catch (const Forfeit& failure) {
    forfeit = failure;
  }
  GameRecord record = table_.take_record(game_.facts().teams);
  if (forfeit) {
    record.ending = forfeit->ending;
    record.forfeiter = table_.seat();
    record.reason = forfeit->what();
  }
  record.number = request.number;
  record.seed = options_.seed;
  if (luck_meter_) record.luck = luck_meter_->measure(table_.episode(), record, request.by_seat);
  if (!options_.with_moves) record.drop_moves();
  return record;
}

}  // namespace outback

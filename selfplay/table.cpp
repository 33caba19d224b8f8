#include "outback/selfplay/table.hpp"

#include <algorithm>

#include "outback/engine/format.hpp"

namespace outback {

// Each seat gets an instance of its own, so that partners share nothing.
std::vector<AnyBot*> Table::seat_bots(std::span<const BotConfig* const> by_seat) {
  constexpr std::size_t most_kept = 8;
  if (bots_.size() > most_kept) {
    std::erase_if(bots_,
                  [&](const auto& kept) { return std::ranges::count(by_seat, kept.first) == 0; });
  }
  std::vector<AnyBot*> seated;
  for (const BotConfig* config : by_seat) {
    const auto copy = std::ranges::count(by_seat.first(seated.size()), config);
    auto& instances = bots_[config];
    if (std::ssize(instances) == copy) instances.push_back(game_.bot(*config));
    seated.push_back(instances[copy].get());
  }
  return seated;
}

GameData Table::play(const Request& request) {
  const auto& [by_seat, group, number, transcript] = request;
  const std::vector<AnyBot*> bots = seat_bots(by_seat);
  const int seats = game_.facts().seats;
  const std::uint64_t group_seed = hash_of(options_.seed, Stream::opening, group);
  auto episode = options_.openings.begin(game_, group, group_seed);
  GameRecord record;
  record.game = game_.facts().spec;
  record.number = number;
  record.seed = options_.seed;
  for (const BotConfig* config : by_seat) record.bots.push_back(config->label);
  record.result.resize(seats);
  record.turns.resize(seats);
  record.ms.resize(seats);
  record.sims.resize(seats);

  Seat seat = 0;
  try {
    AnyBot::Turn turn{options_.targets.has_value()};
    for (; seat < seats; ++seat) {
      bots[seat]->new_game(
          {seat, hash_of(options_.seed, Stream::bot, number, seat) & most_bot_seed,
           transcript.empty() ? "" : formatted("{}-seat{}.log", transcript, seat)});
      turn.clocks[seat] = bots[seat]->clock();
    }
    for (auto clock = Clock::now(); episode->result() == unfinished;) {
      if (options_.deadline.passed()) throw Interrupted();
      episode->deal_if_due(group_seed);
      seat = episode->turn();
      record.sims[seat] += bots[seat]->play(*episode, turn);
      if (turn.clocks[seat]) turn.clocks[seat] = bots[seat]->clock();
      const auto started = std::exchange(clock, Clock::now());
      record.ms[seat] += std::chrono::duration<double, std::milli>(clock - started).count();
      ++record.turns[seat];
    }
    record.set_result(episode->result(), seats, game_.facts().teams);
  } catch (const Forfeit& forfeit) {
    record.ending = forfeit.ending;
    record.forfeiter = seat;
    record.reason = forfeit.what();
  }

  GameData data;
  if (options_.targets && record.forfeiter < 0)
    data = episode->data(*options_.targets, hash_of(record.seed, number));
  if (options_.with_moves) episode->write_moves(record);
  data.record = std::move(record);
  return data;
}

}  // namespace outback

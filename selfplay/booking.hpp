#pragma once

#include <functional>
#include <optional>

#include "outback/selfplay/cluster/crew.hpp"
#include "outback/selfplay/table.hpp"

namespace outback {

// A game to play, and who hears how it went.
struct Booking {
  Table::Request request;
  std::function<void(GameData&)> report;
};

// `report` must outlive the booking.
Booking book(Fixture fixture, const PlayOptions& options,
             const std::function<void(const GameRecord&)>& report);

// Plays games until `next` has none, and reports them one at a time in that order. A crew takes
// its share, and needs every bot that will be seated.
void play_bookings(const AnyGame& game, const PlayOptions& options,
                   const std::function<std::optional<Booking>()>& next,
                   cluster::Crew* crew = nullptr, std::span<const BotConfig* const> bots = {});

}  // namespace outback

#include "outback/selfplay/match.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/text.hpp"
#include "outback/selfplay/booking.hpp"

namespace outback {

std::string Entrant::identity() const {
  std::vector<std::string_view> parts;
  parts.reserve(partners.size());
  for (const BotConfig& bot : partners) parts.emplace_back(bot.identity);
  return join(parts, " + ");
}

Pairing::Pairing(const AnyGame& game, const Entrant& first, const Entrant& second)
    : a(&first), b(&second), seats(game.facts().seats), teams(game.facts().teams) {}

const BotConfig& Pairing::bot_at(std::int64_t number, Seat seat) const {
  const auto& partners = (side_at(number, seat) == 0 ? a : b)->partners;
  return partners[place(number, seat) / teams % partners.size()];
}

double Pairing::score(const GameRecord& record) const {
  return record.result[record.number % group_size()];
}

Tally::Tally(const Pairing& pairing)
    : pairing_(pairing), outcomes_{{}, pairing.group_size(), pairing.teams} {}

std::optional<double> Tally::add(const GameRecord& record) {
  const double score = pairing_.score(record);
  if (record.ending == Ending::draw) {
    ++draws;
  } else {
    ++(score == 1 ? wins : losses);
  }
  if (record.forfeiter >= 0) ++forfeits[pairing_.side_at(record.number, record.forfeiter)];
  for (Seat seat = 0; seat < std::min(std::ssize(record.turns), std::ssize(record.ms)); ++seat) {
    ms_[pairing_.side_at(record.number, seat)] += record.ms[seat];
    turns_[pairing_.side_at(record.number, seat)] += record.turns[seat];
  }

  const int size = pairing_.group_size();
  OpenGroup& group = open_groups_[record.number / size];
  group.shares += static_cast<int>(std::lround(score * pairing_.teams));
  if (++group.games < size) return std::nullopt;
  const double mean = static_cast<double>(group.shares) / (size * pairing_.teams);
  outcomes_.groups[mean] += 1;
  open_groups_.erase(record.number / size);
  return mean;
}

std::optional<double> Tally::ms_per_move(int side) const {
  if (turns_[side] == 0) return std::nullopt;
  return ms_[side] / static_cast<double>(turns_[side]);
}

void play_fixtures(const AnyGame& game, const PlayOptions& options,
                   const std::function<std::optional<Fixture>()>& next,
                   const std::function<void(const GameRecord&)>& report) {
  play_bookings(game, options, [&]() -> std::optional<Booking> {
    const auto fixture = next();
    return fixture ? std::optional(book(*fixture, options, report)) : std::nullopt;
  });
}

}  // namespace outback

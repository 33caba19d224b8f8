#include "outback/selfplay/match.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/text.hpp"
#include "outback/selfplay/jobs.hpp"

namespace outback {
namespace {

// A forfeit is a win for the other entrant, shared among its teams.
void award_forfeit(const Pairing& pairing, GameRecord& record) {
  const int loser = pairing.side_at(record.number, record.forfeiter);
  const double share = loser == 0 ? 1.0 / (pairing.teams - 1) : 1;
  for (Seat seat = 0; seat < pairing.seats; ++seat) {
    record.result[seat] = pairing.side_at(record.number, seat) == loser ? 0 : share;
  }
}

// Safe in any file system, and the hash keeps alike labels apart.
std::string file_stem(const Pairing& pairing, std::int64_t number) {
  const auto plain = [](std::string label) {
    std::ranges::replace_if(label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return label.substr(0, 24);
  };
  const std::string& a = pairing.a->label;
  const std::string& b = pairing.b->label;
  return formatted("{}-{}-{:08x}-game{}", plain(a), plain(b),
                   hash_of(hash_text(a), hash_text(b)) >> 32, number);
}

}  // namespace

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

Table::Played Table::play(const Request& request) {
  const auto& [by_seat, group, number, notes, transcript] = request;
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
    AnyBot::Turn turn{notes};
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
  return {std::move(record), std::move(episode)};
}

std::vector<Table> make_tables(const AnyGame& game, const PlayOptions& options) {
  std::vector<Table> tables;
  tables.reserve(options.threads);
  for (int i = 0; i < options.threads; ++i) tables.emplace_back(game, options);
  return tables;
}

void play_fixtures(const AnyGame& game, const PlayOptions& options,
                   const std::function<std::optional<Fixture>()>& next,
                   const std::function<void(const GameRecord&)>& report) {
  std::vector<Table> tables = make_tables(game, options);
  const auto play = [&](Fixture fixture, int worker) -> Delivery {
    const auto [pairing, number] = fixture;
    std::vector<const BotConfig*> by_seat(pairing->seats);
    for (Seat seat = 0; seat < pairing->seats; ++seat)
      by_seat[seat] = &pairing->bot_at(number, seat);
    Table::Request request{by_seat, number / pairing->group_size(), number};
    if (!options.log.empty()) request.transcript = options.log / file_stem(*pairing, number);
    auto played = tables[worker].play(request);
    played.record.sides = {pairing->a->label, pairing->b->label};
    if (played.record.forfeiter >= 0) award_forfeit(*pairing, played.record);
    if (options.with_moves) played.episode->write_moves(played.record);
    return [&report, record = std::move(played.record)] { report(record); };
  };
  run_jobs(options.threads, [&]() -> Job {
    const auto fixture = options.deadline.passed() ? std::nullopt : next();
    if (!fixture) return {};
    return [&play, chosen = *fixture](int worker) { return play(chosen, worker); };
  });
}

}  // namespace outback

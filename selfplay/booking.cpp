#include "outback/selfplay/booking.hpp"

#include <algorithm>

#include "outback/engine/text.hpp"
#include "outback/selfplay/jobs.hpp"

namespace outback {
namespace {

using NextBooking = std::function<std::optional<Booking>()>;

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

Delivery delivery_of(const Booking& booking, GameData played) {
  return [report = booking.report, data = std::move(played)]() mutable { report(data); };
}

// Has a crew play bookings.
class RemoteTables final : public Relay {
 public:
  RemoteTables(cluster::Crew& crew, const AnyGame& game, const PlayOptions& options,
               std::span<const BotConfig* const> bots, const NextBooking& next)
      : crew_(crew), deadline_(options.deadline), next_(next) {
    cluster::TableBrief brief{game.facts().spec, options};
    int threads_for_each_game = 1;
    for (const BotConfig* bot : bots) {
      indices_[bot] = static_cast<int>(brief.bots.size());
      brief.bots.emplace_back(bot->label, bot->recipe);
      threads_for_each_game = std::max(threads_for_each_game, bot->search.threads);
    }
    crew.brief(std::move(brief), threads_for_each_game);
  }

  int threads() const override { return crew_.threads(); }
  bool has_room() const override { return crew_.has_room(); }

  bool send(std::function<void(Delivery)> finish) override {
    const auto booking = next_();
    if (!booking) return false;
    const auto& [by_seat, group, number, transcript] = booking->request;
    cluster::Order order{.number = number, .group = group, .transcript = transcript};
    for (const BotConfig* bot : by_seat) order.bots.push_back(indices_.at(bot));
    crew_.send(std::move(order), [finish, booked = *booking](cluster::Reply reply) {
      finish(delivery_of(booked, std::move(reply.games.at(0))));
    });
    return true;
  }

  bool poll() override {
    crew_.poll();
    return !deadline_.passed();
  }

 private:
  cluster::Crew& crew_;
  Deadline deadline_;
  const NextBooking& next_;
  std::map<const BotConfig*, int> indices_;
};

}  // namespace

Booking book(Fixture fixture, const PlayOptions& options,
             const std::function<void(const GameRecord&)>& report) {
  const auto [pairing, number] = fixture;
  Table::Request request{{}, number / pairing->group_size(), number};
  for (Seat seat = 0; seat < pairing->seats; ++seat)
    request.by_seat.push_back(&pairing->bot_at(number, seat));
  if (!options.log.empty()) request.transcript = options.log / file_stem(*pairing, number);
  return {std::move(request), [pairing, &report](GameData& played) {
            played.record.sides = {pairing->a->label, pairing->b->label};
            if (played.record.forfeiter >= 0) award_forfeit(*pairing, played.record);
            report(played.record);
          }};
}

void play_bookings(const AnyGame& game, const PlayOptions& options, const NextBooking& next,
                   cluster::Crew* crew, std::span<const BotConfig* const> bots) {
  std::vector<Table> tables;
  tables.reserve(options.threads);
  for (int i = 0; i < options.threads; ++i) tables.emplace_back(game, options);
  std::optional<RemoteTables> remote;
  if (crew != nullptr) remote.emplace(*crew, game, options, bots, next);

  const auto next_job = [&]() -> Job {
    auto booking = options.deadline.passed() ? std::nullopt : next();
    if (!booking) return {};
    return [&tables, booked = std::move(*booking)](int worker) {
      return delivery_of(booked, tables[worker].play(booked.request));
    };
  };
  run_jobs(options.threads, next_job, remote ? &*remote : nullptr);
}

}  // namespace outback

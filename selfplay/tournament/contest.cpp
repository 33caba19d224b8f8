#include "outback/selfplay/tournament/contest.hpp"

#include <deque>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/selfplay/booking.hpp"
#include "outback/selfplay/record_file.hpp"
#include "outback/selfplay/tournament/manifest.hpp"

namespace outback {

namespace fs = std::filesystem;

void Contest::keep_in(const fs::path& folder, const std::function<void(double done)>& progress) {
  const Manifest wanted = Manifest::of(results_.game(), options_, results_.entrants());
  lock_.emplace(folder);
  records_ = folder / RecordReader::file_name;
  options_.with_moves = true;
  if (!fs::exists(records_) || fs::file_size(records_) == 0) {
    wanted.save(folder);
    return;
  }

  Manifest manifest = Manifest::load(folder);
  in_context(quote(folder.string()), [&] { manifest.extend(wanted); });
  RecordReader reader(records_);
  for (; reader.next(); ++kept_) {
    try {
      results_.add(reader.record(false));
    } catch (const InputError& error) {
      refuse("{}: {}", reader.context(), error.what());
    }
    progress(reader.share_read());
  }
  manifest.save(folder);
  fs::resize_file(records_, reader.bytes_read());
  if (!reader.ends_line()) append_to_file(records_, "\n");
}

void Contest::schedule(const Series& series, std::int64_t games) {
  orders_.push_back({&series, games});
  scheduled_ += games;
  left_ += games - series.count_below(games);
}

void Contest::play(const std::function<bool(const GameRecord&)>& heard) {
  std::atomic<bool> stopped = false;
  PlayOptions options = options_;
  options.deadline = Deadline({.stop = &stopped});
  const std::function<void(const GameRecord&)> report = [&](const GameRecord& record) {
    if (stopped) return;
    if (lock_) {
      append_to_file(records_, record.to_json() + '\n');
      ++kept_;
    }
    results_.add(record);
    --left_;
    stopped = !heard(record);
  };

  // Games are handed out on one thread while others are being added, so it goes by a copy.
  std::vector<Series> before;
  before.reserve(orders_.size());
  for (const Order& order : orders_) before.push_back(*order.series);
  std::deque<Fixture> ready;
  std::int64_t group = 0;
  std::int64_t to_hand_out = left_;
  const auto next = [&]() -> std::optional<Booking> {
    if (to_hand_out-- <= 0) return std::nullopt;
    for (; ready.empty(); ++group) {
      for (std::size_t i = 0; i < orders_.size(); ++i) {
        const Pairing& pairing = orders_[i].series->pairing();
        const std::int64_t end = std::min((group + 1) * pairing.group_size(), orders_[i].games);
        for (auto number = group * pairing.group_size(); number < end; ++number) {
          if (!before[i].has(number)) ready.push_back({&pairing, number});
        }
      }
    }
    const Fixture fixture = ready.front();
    ready.pop_front();
    return book(fixture, options, report);
  };

  std::vector<const BotConfig*> bots;
  for (const Entrant& entrant : results_.entrants()) {
    for (const BotConfig& bot : entrant.partners) bots.push_back(&bot);
  }
  play_bookings(results_.game(), options, next, crew_, bots);
}

}  // namespace outback

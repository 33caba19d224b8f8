#include "outback/selfplay/arena/tournament.hpp"

#include <deque>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/scheduler.hpp"
#include "outback/selfplay/storage/record_file.hpp"

namespace outback {

namespace fs = std::filesystem;

void Tournament::keep_in(const fs::path& folder, const Manifest::Anchor& anchor,
                         Observer& observer) {
  const auto progress = [&](double done) {
    observer.progress(done, [] { return "reading the games already played"; });
  };
  Manifest wanted = Manifest::of(results_.game(), options_, results_.entrants());
  wanted.anchor = anchor;
  lock_.emplace(folder);
  records_ = folder / RecordReader::file_name;
  options_.with_moves = true;
  if (!fs::exists(records_) || fs::file_size(records_) == 0) {
    wanted.save(folder);
    return;
  }

  Manifest manifest = Manifest::load(folder);
  in_context(quote(folder.string()), [&] { manifest.extend(wanted); });
  if (options_.scoring == Scoring::luck_corrected) {
    LuckMeter(results_.game())
        .add_to_file(records_, results_, options_.threads, Deadline({.stop = &stopped_}), progress);
  }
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
  reader.cut_at(reader.bookmark());
}

void Tournament::schedule(const Series& series, std::int64_t games, std::int64_t first_group) {
  const std::int64_t first = first_group * series.pairing().group_size();
  quotas_.push_back({&series, first, first + games});
  scheduled_ += games;
  left_ += games - (series.count_below(first + games) - series.count_below(first));
}

void Tournament::play(const std::function<bool(const GameRecord&)>& heard) {
  PlayOptions options = options_;
  options.deadline = Deadline({.stop = &stopped_});
  bool has_heard_enough = false;
  const std::function<void(const GameRecord&)> report = [&](const GameRecord& record) {
    if (has_heard_enough) return;
    if (lock_) {
      append_to_file(records_, record.to_json() + '\n');
      ++kept_;
    }
    // Of many games that a stop finds in flight, the finished ones are the shortest, and so would
    // bias the result. They count once a resume has played the rest.
    if (options.in_flight.games > 1 && options.deadline.passed()) return;
    results_.add(record);
    --left_;
    if (!heard(record)) stopped_ = has_heard_enough = true;
  };

  // Games are handed out on one thread while others are being added, so it goes by a copy.
  std::vector<Series> before;
  before.reserve(quotas_.size());
  for (const Quota& quota : quotas_) before.push_back(*quota.series);
  std::deque<Fixture> ready;
  std::int64_t group = 0;
  std::int64_t to_hand_out = left_;
  const auto next = [&]() -> std::optional<ScheduledGame> {
    if (to_hand_out-- <= 0) return std::nullopt;
    for (; ready.empty(); ++group) {
      for (std::size_t i = 0; i < quotas_.size(); ++i) {
        const Pairing& pairing = quotas_[i].series->pairing();
        const std::int64_t first = quotas_[i].first + group * pairing.group_size();
        const std::int64_t end = std::min(first + pairing.group_size(), quotas_[i].end);
        for (auto number = first; number < end; ++number) {
          if (!before[i].has(number)) ready.push_back({&pairing, number});
        }
      }
    }
    const Fixture fixture = ready.front();
    ready.pop_front();
    return schedule_game(fixture, options, report);
  };

  std::vector<const BotConfig*> bots;
  for (const Entrant& entrant : results_.entrants()) {
    for (const BotConfig& bot : entrant.partners) bots.push_back(&bot);
  }
  options.in_flight = in_flight_for(results_.game(), bots, options.threads,
                                    left_ / (coordinator_ != nullptr ? coordinator_->ranks() : 1));
  play_scheduled_games(results_.game(), options, next, coordinator_, bots);
}

}  // namespace outback

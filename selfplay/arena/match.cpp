#include "outback/selfplay/arena/match.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/random.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/scheduler.hpp"

namespace outback {
namespace {

// Equal for games with the same bots in the same seats. Like partners that swap change nothing.
std::int64_t seating_of(const Pairing& pairing, const GameRecord& record) {
  for (std::size_t seat = pairing.teams; seat < record.bots.size(); ++seat) {
    if (record.bots[seat] != record.bots[seat % pairing.teams]) {
      return record.number % pairing.group_size();
    }
  }
  return record.number % pairing.teams;
}

}  // namespace

Pairing::Pairing(const AnyGame& game, const Entrant& first, const Entrant& second)
    : a(&first),
      b(&second),
      seats(game.facts().seats),
      teams(game.facts().teams),
      has_move_cap(game.facts().has_move_cap) {}

const BotConfig& Pairing::bot_at(std::int64_t number, Seat seat) const {
  const auto& partners = (side_at(number, seat) == 0 ? a : b)->partners;
  return partners[place(number, seat) / teams % partners.size()];
}

std::vector<const BotConfig*> Pairing::bots_in(std::int64_t number) const {
  std::vector<const BotConfig*> by_seat(seats);
  for (Seat seat = 0; seat < seats; ++seat) by_seat[seat] = &bot_at(number, seat);
  return by_seat;
}

double Pairing::score(const GameRecord& record) const {
  return record.result[record.number % group_size()];
}

std::optional<double> GameCounts::length() const {
  if (games_with_moves == 0) return std::nullopt;
  return static_cast<double>(moves) / static_cast<double>(games_with_moves);
}

GameCounts& GameCounts::operator+=(const GameCounts& other) {
  games += other.games;
  distinct += other.distinct;
  wins_by_seat.resize(std::max(wins_by_seat.size(), other.wins_by_seat.size()));
  for (std::size_t seat = 0; seat < other.wins_by_seat.size(); ++seat) {
    wins_by_seat[seat] += other.wins_by_seat[seat];
  }
  moves += other.moves;
  games_with_moves += other.games_with_moves;
  capped += other.capped;
  forfeited += other.forfeited;
  lost_on_time += other.lost_on_time;
  return *this;
}

Tally::Tally(const Pairing& pairing, Scope scope, Scoring scoring)
    : pairing_(pairing),
      scope_(scope),
      scoring_(scoring),
      counts_{.wins_by_seat = std::vector<std::int64_t>(pairing.seats)},
      corrected_outcomes_{{}, pairing.group_size(), pairing.teams},
      raw_outcomes_(corrected_outcomes_) {}

void Tally::count(const GameRecord& record, std::uint64_t digest) {
  ++counts_.games;
  const std::int64_t earlier = plays_[digest]++;
  if (earlier == 0) ++counts_.distinct;
  squared_plays_ += static_cast<double>(2 * earlier + 1);
  for (Seat seat = 0; seat < pairing_.seats; ++seat) {
    if (record.result[seat] == 1) ++counts_.wins_by_seat[seat];
  }
  if (!record.turns.empty()) ++counts_.games_with_moves;
  for (const std::int64_t turns : record.turns) counts_.moves += turns;
  if (record.ending == Ending::out_of_time) ++counts_.lost_on_time;
  if (record.forfeiter >= 0) {
    ++counts_.forfeited;
  } else if (record.ending == Ending::draw && pairing_.has_move_cap) {
    ++counts_.capped;
  } else {
    points_played_out_ += pairing_.score(record);
  }
}

void Tally::add_group(double score, Clusters::Cluster& cluster, Outcomes& outcomes) const {
  outcomes.groups[score] += 1;
  Clusters& clusters = outcomes.clusters ? *outcomes.clusters : outcomes.clusters.emplace();
  clusters.add(cluster, score);
  const auto played = static_cast<double>(counts_.games);
  clusters.most = played * (played / squared_plays_) / pairing_.group_size();
}

// In a few games the estimate of the luck is itself noisy, and can take a score past 0 or 1.
bool Tally::correction_helps() const {
  const Estimate corrected = estimate(corrected_outcomes_);
  const Estimate raw = estimate(raw_outcomes_);
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  const auto width = [](const Estimate& each) {
    return each.high().value_or(1) - each.low().value_or(0);
  };
  return raw.elo && corrected.elo && corrected.score_error &&
         corrected.score_error <= raw.score_error && width(corrected) <= width(raw) &&
         corrected.elo_error.value_or(unbounded) <= raw.elo_error.value_or(unbounded);
}

// Not if over a quarter were not, or if the score without those differs by over a point and by
// over half its error.
bool Tally::rests_on_games_played_out() const {
  const std::int64_t missing = counts_.not_played_out();
  if (missing == 0 || 4 * missing > games()) return missing == 0;
  const double shift = std::abs(raw_points() / static_cast<double>(games()) -
                                points_played_out_ / static_cast<double>(games() - missing));
  return shift <= 0.01 || shift <= estimate(raw_outcomes_).score_error.value_or(1) / 2;
}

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
  GameRecord::Digest digest = record.digest();
  // With nothing to tell it by, a game is taken to be new.
  if (digest.game == 0) digest = {hash_of(record.number / size), hash_of(record.number)};
  const std::uint64_t seated = hash_of(digest.game, seating_of(pairing_, record), record.ending);
  count(record, seated);

  OpenGroup& group = open_groups_[record.number / size];
  group.shares += static_cast<int>(std::lround(score * pairing_.teams));
  group.digest += seated;  // a sum, since they come in any order
  if (scoring_ == Scoring::luck_corrected && !record.luck.empty())
    group.luck += record.luck[record.number % size];
  if (++group.games < size) return std::nullopt;
  const double raw_mean = static_cast<double>(group.shares) / (size * pairing_.teams);
  // Rounded, so that there are few enough scores for the SPRT to go through after every game.
  const double mean_luck = std::round(group.luck / size * 128) / 128;
  const double mean = raw_mean - mean_luck;
  luck_ += mean_luck * size;

  // The number is the same in other pairings that share this group's luck.
  const bool by_opening = scope_ == Scope::any_opening;
  const NamedCluster fresh{by_opening ? static_cast<std::int64_t>(digest.start >> 1)
                                      : record.number / size};
  NamedCluster& cluster =
      clusters_.try_emplace(by_opening ? digest.start : group.digest, fresh).first->second;
  add_group(raw_mean, cluster.raw_sums, raw_outcomes_);
  raw_outcomes_.played_out = true;  // for the estimate that decides it
  corrected_outcomes_.played_out = raw_outcomes_.played_out = rests_on_games_played_out();
  if (scoring_ == Scoring::luck_corrected) {
    add_group(mean, cluster.sums, corrected_outcomes_);
    corrects_ = correction_helps();
  }
  last_group_ = {mean, raw_mean, cluster.number};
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
  play_scheduled_games(game, options, [&]() -> std::optional<ScheduledGame> {
    const auto fixture = next();
    return fixture ? std::optional(schedule_game(*fixture, options, report)) : std::nullopt;
  });
}

}  // namespace outback

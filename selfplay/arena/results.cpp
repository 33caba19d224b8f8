#include "outback/selfplay/arena/results.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

std::int64_t Series::count_below(std::int64_t number) const {
  return std::min(number, first_missing_) +
         std::distance(later_.begin(), later_.lower_bound(number));
}

std::optional<double> Series::add(const GameRecord& record) {
  if (has(record.number))
    refuse("game {} of that pairing is there twice: delete one", record.number);
  later_.insert(record.number);
  while (later_.erase(first_missing_) > 0) ++first_missing_;
  return tally_.add(record);
}

std::optional<double> Results::Score::share(double some) const {
  if (games == 0) return std::nullopt;
  return std::clamp(some / static_cast<double>(games), 0.0, 1.0);
}

Results::Score& Results::Score::operator+=(const Score& other) {
  games += other.games;
  points += other.points;
  raw_points += other.raw_points;
  distinct += other.distinct;
  return *this;
}

Results::Results(const AnyGame& game, std::vector<Entrant> entrants, bool rated, Scope scope,
                 Scoring scoring)
    : game_(game), entrants_(std::move(entrants)), rated_(rated), scope_(scope), scoring_(scoring) {
  if (entrants_.size() > most_entrants) {
    refuse("there are {} entrants, and the most is {}", entrants_.size(), most_entrants);
  }
  for (int i = 0; i < std::ssize(entrants_); ++i) index_[entrants_[i].label] = i;
}

std::optional<int> Results::index_of(std::string_view label) const {
  const auto found = index_.find(label);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

Series& Results::series(int a, int b) {
  return series_.try_emplace({a, b}, Pairing(game_, entrants_[a], entrants_[b]), scope_, scoring_)
      .first->second;
}

const Series* Results::find(int a, int b) const {
  const auto found = series_.find({a, b});
  return found == series_.end() ? nullptr : &found->second;
}

void Results::add(const GameRecord& record) {
  if (record.game != game_.facts().spec || std::ssize(record.result) != game_.facts().seats) {
    refuse("it is a game of {}, not of {}", quote(record.game), game_.facts().spec);
  }
  if (record.sides.size() != 2 || record.sides[0] == record.sides[1]) {
    refuse("it does not name two sides");
  }
  const auto a = index_of(record.sides[0]);
  const auto b = index_of(record.sides[1]);
  if (!a || !b) return;
  Series& between = series(*a, *b);
  const int size = between.pairing().group_size();
  if (const auto score = between.add(record); score && rated_) {
    const Tally::Group& last = between.tally().last_group();
    groups_.push_back({{last.cluster, *a, *b, size, *score}, last.raw_score});
  }
}

Results::Score Results::side_score(int a, int b, int side) const {
  const Series* between = side == 0 ? find(a, b) : find(b, a);
  if (between == nullptr) return {};
  const Tally& tally = between->tally();
  const auto own = [&](double points) {
    return side == 0 ? points : static_cast<double>(tally.games()) - points;
  };
  return {tally.games(), own(tally.points()), own(tally.raw_points()), tally.counts().distinct};
}

Results::Score Results::score(int a, int b) const {
  Score sum = side_score(a, b, 0);
  if (game_.facts().teams == 2) sum += side_score(a, b, 1);
  return sum;
}

Results::Score Results::total(int entrant) const {
  Score sum;
  for (int other = 0; other < std::ssize(entrants_); ++other) {
    for (const int side : {0, 1}) sum += side_score(entrant, other, side);
  }
  return sum;
}

std::int64_t Results::forfeits(int entrant) const {
  std::int64_t sum = 0;
  for (int other = 0; other < std::ssize(entrants_); ++other) {
    if (const Series* first = find(entrant, other)) sum += first->tally().forfeits[0];
    if (const Series* second = find(other, entrant)) sum += second->tally().forfeits[1];
  }
  return sum;
}

GameCounts Results::counts() const {
  GameCounts sum{.wins_by_seat = std::vector<std::int64_t>(game_.facts().seats)};
  for (const Tally* tally : tallies()) sum += tally->counts();
  return sum;
}

std::vector<const Tally*> Results::tallies() const {
  std::vector<const Tally*> played;
  for (const auto& [pair, between] : series_) {
    if (between.tally().games() > 0) played.push_back(&between.tally());
  }
  return played;
}

std::vector<Rating> Results::ratings(int anchor, int among, bool of_all) const {
  std::map<std::pair<int, int>, double> most_groups;
  for (const auto& [pair, between] : series_) {
    if (const auto& clusters = between.tally().outcomes().clusters)
      most_groups[pair] = clusters->most;
  }
  const auto fit = [&](bool corrected) {
    std::vector<RatedGroup> groups;
    for (auto [group, raw_score] : groups_) {
      const Tally& tally = find(group.a, group.b)->tally();
      if (std::max(group.a, group.b) >= among || !(of_all || tally.outcomes().played_out)) continue;
      if (!corrected || !tally.corrects()) group.score = raw_score;
      groups.push_back(group);
    }
    return rate(std::move(groups), std::min(among, static_cast<int>(entrants_.size())),
                game_.facts().teams, anchor, most_groups);
  };
  auto rated = fit(false);
  if (scoring_ == Scoring::luck_corrected) {
    auto corrected = fit(true);
    const auto is_no_wider = [](const Rating& a, const Rating& b) { return a.error <= b.error; };
    if (of_all || std::ranges::equal(corrected, rated, is_no_wider)) rated = std::move(corrected);
  }
  const auto played = tallies();
  if (played.size() != 1) return rated;
  const auto error = estimate(played[0]->outcomes()).elo_error;
  for (int i = 0; i < std::ssize(rated); ++i) {
    if (i != anchor && rated[i].elo) rated[i].error = error;
    rated[i].error_in_field.reset();
  }
  return rated;
}

}  // namespace outback

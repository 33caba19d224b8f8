#include "outback/selfplay/tournament/results.hpp"

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"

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

Results::Results(const AnyGame& game, std::vector<Entrant> entrants, bool rated)
    : game_(game), entrants_(std::move(entrants)), rated_(rated) {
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
  return series_.try_emplace({a, b}, Pairing(game_, entrants_[a], entrants_[b])).first->second;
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
    groups_.push_back({record.number / size, *a, *b, size, *score});
  }
}

Results::Score Results::side_score(int a, int b, int side) const {
  const Series* between = side == 0 ? find(a, b) : find(b, a);
  if (between == nullptr) return {};
  const Tally& tally = between->tally();
  return {tally.games(),
          side == 0 ? tally.points() : static_cast<double>(tally.games()) - tally.points()};
}

Results::Score Results::score(int a, int b) const {
  const Score first = side_score(a, b, 0);
  const Score second = game_.facts().teams == 2 ? side_score(a, b, 1) : Score();
  return {first.games + second.games, first.points + second.points};
}

Results::Score Results::total(int entrant) const {
  Score sum;
  for (int other = 0; other < std::ssize(entrants_); ++other) {
    for (const int side : {0, 1}) {
      const Score part = side_score(entrant, other, side);
      sum = {sum.games + part.games, sum.points + part.points};
    }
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

std::vector<Rating> Results::ratings(int anchor) const {
  return rate(groups_, static_cast<int>(entrants_.size()), game_.facts().teams, anchor);
}

}  // namespace outback

#pragma once

#include <map>
#include <set>
#include <vector>

#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/arena/ratings.hpp"

namespace outback {

// One pairing's games so far.
class Series {
 public:
  Series(const Pairing& pairing, Scope scope, Scoring scoring) : tally_(pairing, scope, scoring) {}

  const Pairing& pairing() const { return tally_.pairing(); }
  const Tally& tally() const { return tally_; }
  bool has(std::int64_t number) const { return number < first_missing_ || later_.contains(number); }
  std::int64_t count_below(std::int64_t number) const;

  // Returns the group's mean score, if this game completes it.
  std::optional<double> add(const GameRecord& record);

 private:
  Tally tally_;
  std::int64_t first_missing_ = 0;
  std::set<std::int64_t> later_;  // games beyond that one, which an interrupt can leave
};

// `openings` is Openings::identity().
inline Scope scope_of(std::string_view openings) {
  return openings == "none" ? Scope::own_start : Scope::any_opening;
}

// The results among some entrants, without the moves. Entrants are known by their index.
class Results {
 public:
  static constexpr std::size_t most_entrants = 500;

  struct Score {
    std::int64_t games = 0;
    double points = 0;
    double raw_points = 0;
    std::int64_t distinct = 0;

    std::optional<double> mean() const { return share(points); }
    std::optional<double> raw_mean() const { return share(raw_points); }
    std::optional<double> share(double some) const;
    Score& operator+=(const Score& other);
  };

  // Their labels must differ. Only results that are `rated` keep something of every group.
  Results(const AnyGame& game, std::vector<Entrant> entrants, bool rated, Scope scope,
          Scoring scoring = Scoring::raw);
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results() = default;

  const AnyGame& game() const { return game_; }
  std::span<const Entrant> entrants() const { return entrants_; }
  Scope scope() const { return scope_; }
  Scoring scoring() const { return scoring_; }
  std::optional<int> index_of(std::string_view label) const;

  // A's games against B, which are not B's against A.
  Series& series(int a, int b);
  const Series* find(int a, int b) const;

  // Passes over a game that is not between two of the entrants. Throws an InputError for one that
  // is already in, or is of another game.
  void add(const GameRecord& record);

  // With two teams, over all games between them. With more, where `a` was alone among `b`s.
  Score score(int a, int b) const;
  Score total(int entrant) const;
  std::int64_t forfeits(int entrant) const;
  GameCounts counts() const;
  // Those of the pairings that have games.
  std::vector<const Tally*> tallies() const;
  // Of the first so many entrants, from their games together. A lone pairing is a match, and has a
  // match's interval. Pairings that rest on games not played out are left out, unless `of_all`.
  std::vector<Rating> ratings(int anchor, int among = most_entrants, bool of_all = false) const;

 private:
  Score side_score(int a, int b, int side) const;

  const AnyGame& game_;
  std::vector<Entrant> entrants_;
  std::map<std::string, int, std::less<>> index_;
  std::map<std::pair<int, int>, Series> series_;
  bool rated_;
  Scope scope_;
  Scoring scoring_;
  std::vector<std::pair<RatedGroup, double>> groups_;  // each with its raw score
};

}  // namespace outback

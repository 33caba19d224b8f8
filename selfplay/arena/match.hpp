#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "outback/selfplay/arena/statistics.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/games/openings.hpp"

namespace outback {

// One side of a match: a bot that fills all its team's seats, or one bot for each.
struct Entrant {
  // Where in a training run it comes from.
  struct Checkpoint {
    std::string run;
    std::int64_t games;
    std::optional<double> seconds;
  };

  std::string label;
  std::vector<BotConfig> partners;
  std::optional<Checkpoint> checkpoint{};

  Identity identity() const { return identity_of(partners); }
};

// A's team takes each place in turn against instances of B. Games 0 up to group_size share an
// opening and deals, and so on.
struct Pairing {
  const Entrant* a;
  const Entrant* b;
  int seats;
  int teams;
  bool has_move_cap;

  Pairing(const AnyGame& game, const Entrant& first, const Entrant& second);

  // Unlike partners have to swap seats too.
  int group_size() const { return a->partners.size() + b->partners.size() > 2 ? seats : teams; }
  // 0 for A, 1 for B.
  int side_at(std::int64_t number, Seat seat) const {
    return place(number, seat) % teams == 0 ? 0 : 1;
  }
  const BotConfig& bot_at(std::int64_t number, Seat seat) const;
  std::vector<const BotConfig*> bots_in(std::int64_t number) const;  // by seat
  // A's score in a game between them.
  double score(const GameRecord& record) const;

 private:
  int place(std::int64_t number, Seat seat) const {
    return static_cast<int>((seat + seats - number % group_size()) % seats);
  }
};

// What some games were like, whoever played them.
struct GameCounts {
  std::int64_t games = 0;
  std::int64_t distinct = 0;  // in their start, deals, moves or seating
  std::vector<std::int64_t> wins_by_seat{};
  std::int64_t moves = 0;
  std::int64_t games_with_moves = 0;  // another program's records may not count them
  // Those that were not played out.
  std::int64_t capped = 0;
  std::int64_t forfeited = 0;
  std::int64_t lost_on_time = 0;  // of the forfeits

  std::int64_t not_played_out() const { return capped + forfeited; }
  // The mean number of moves.
  std::optional<double> length() const;
  GameCounts& operator+=(const GameCounts& other);
};

// What a match's result is meant to hold for, which decides which groups are independent.
enum class Scope : std::uint8_t {
  any_opening,  // groups from one opening are a cluster
  own_start,    // the game's start is the only opening, and groups that repeat are a cluster
};

// Whether a game counts for its result, or for that less its record's `luck`.
enum class Scoring : std::uint8_t { raw, luck_corrected };

// A pairing's results, from A's side. Games may come in any order.
class Tally {
 public:
  // A whole group's mean score, and a number that it shares with the rest of its cluster.
  struct Group {
    double score;
    double raw_score;
    std::int64_t cluster;
  };

  explicit Tally(const Pairing& pairing, Scope scope = Scope::any_opening,
                 Scoring scoring = Scoring::raw);

  // Returns the group's mean score, if this game completes it.
  std::optional<double> add(const GameRecord& record);
  // The one that was completed last.
  const Group& last_group() const { return last_group_; }

  const Pairing& pairing() const { return pairing_; }
  std::int64_t games() const { return wins + draws + losses; }
  Scoring scoring() const { return scoring_; }
  // Whether the luck is taken out. It is left in wherever that gives the narrower interval.
  bool corrects() const { return corrects_; }
  double points() const { return raw_points() - (corrects_ ? luck_ : 0); }
  double raw_points() const {
    return static_cast<double>(wins) + static_cast<double>(draws) / pairing_.teams;
  }
  // Of whole groups only.
  const Outcomes& outcomes() const { return corrects_ ? corrected_outcomes_ : raw_outcomes_; }
  const Outcomes& raw_outcomes() const { return raw_outcomes_; }
  const GameCounts& counts() const { return counts_; }
  std::optional<double> ms_per_move(int side) const;

  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::array<std::int64_t, 2> forfeits{};

 private:
  struct OpenGroup {
    int games = 0;
    int shares = 0;  // of a win, which has `teams` of them
    double luck = 0;
    std::uint64_t digest = 0;
  };

  struct NamedCluster {
    std::int64_t number;
    Clusters::Cluster sums{};
    Clusters::Cluster raw_sums{};
  };

  void count(const GameRecord& record, std::uint64_t digest);
  void add_group(double score, Clusters::Cluster& cluster, Outcomes& outcomes) const;
  bool correction_helps() const;
  bool rests_on_games_played_out() const;

  Pairing pairing_;
  Scope scope_;
  Scoring scoring_;
  double luck_ = 0;
  bool corrects_ = false;
  double points_played_out_ = 0;
  GameCounts counts_;
  std::unordered_map<std::uint64_t, std::int64_t> plays_;  // of each distinct game
  double squared_plays_ = 0;
  std::unordered_map<std::uint64_t, NamedCluster> clusters_;
  Group last_group_{};
  Outcomes corrected_outcomes_;
  Outcomes raw_outcomes_;
  std::map<std::int64_t, OpenGroup> open_groups_;
  std::array<double, 2> ms_{};
  std::array<std::int64_t, 2> turns_{};
};

struct PlayOptions {
  Openings openings{};
  std::uint64_t seed = 1;
  int threads = 1;  // that play games
  bool with_moves = false;
  std::filesystem::path log{};     // a folder for outside programs' transcripts
  Deadline deadline{};             // games that it overtakes are dropped
  Scoring scoring = Scoring::raw;  // whether records get their `luck`
  InFlight in_flight{};            // on each thread; see in_flight_for()
};

struct Fixture {
  const Pairing* pairing;
  std::int64_t number;
};

// Plays fixtures until `next` has none, and reports them one at a time in that order.
void play_fixtures(const AnyGame& game, const PlayOptions& options,
                   const std::function<std::optional<Fixture>()>& next,
                   const std::function<void(const GameRecord&)>& report);

}  // namespace outback

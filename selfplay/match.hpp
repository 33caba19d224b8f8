#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "outback/selfplay/bots.hpp"
#include "outback/selfplay/openings.hpp"
#include "outback/selfplay/statistics.hpp"
#include "outback/selfplay/training/settings.hpp"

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

  std::string identity() const;
};

// A's team takes each place in turn against instances of B. Games 0 up to group_size share an
// opening and deals, and so on.
struct Pairing {
  const Entrant* a;
  const Entrant* b;
  int seats;
  int teams;

  Pairing(const AnyGame& game, const Entrant& first, const Entrant& second);

  // Unlike partners have to swap seats too.
  int group_size() const { return a->partners.size() + b->partners.size() > 2 ? seats : teams; }
  // 0 for A, 1 for B.
  int side_at(std::int64_t number, Seat seat) const {
    return place(number, seat) % teams == 0 ? 0 : 1;
  }
  const BotConfig& bot_at(std::int64_t number, Seat seat) const;
  // A's score in a game between them.
  double score(const GameRecord& record) const;

 private:
  int place(std::int64_t number, Seat seat) const {
    return static_cast<int>((seat + seats - number % group_size()) % seats);
  }
};

// A pairing's results, from A's side. Games may come in any order.
class Tally {
 public:
  explicit Tally(const Pairing& pairing);

  // Returns the group's mean score, if this game completes it.
  std::optional<double> add(const GameRecord& record);

  const Pairing& pairing() const { return pairing_; }
  std::int64_t games() const { return wins + draws + losses; }
  double points() const {
    return static_cast<double>(wins) + static_cast<double>(draws) / pairing_.teams;
  }
  // Of whole groups only.
  const Outcomes& outcomes() const { return outcomes_; }
  std::optional<double> ms_per_move(int side) const;

  std::int64_t wins = 0;
  std::int64_t draws = 0;
  std::int64_t losses = 0;
  std::array<std::int64_t, 2> forfeits{};

 private:
  struct OpenGroup {
    int games = 0;
    int shares = 0;  // of a win, which has `teams` of them
  };

  Pairing pairing_;
  Outcomes outcomes_;
  std::map<std::int64_t, OpenGroup> open_groups_;
  std::array<double, 2> ms_{};
  std::array<std::int64_t, 2> turns_{};
};

struct PlayOptions {
  Openings openings{};
  std::uint64_t seed = 1;
  int threads = 1;  // games at once
  bool with_moves = false;
  std::filesystem::path log{};              // a folder for outside programs' transcripts
  Deadline deadline{};                      // games that it overtakes are dropped
  std::optional<TargetSettings> targets{};  // to make training samples too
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

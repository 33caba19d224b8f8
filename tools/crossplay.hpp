#pragma once

#include "outback/selfplay/tournament/results.hpp"
#include "outback/tools/output.hpp"

namespace outback::cli {

// Every partnership of some bots, each with itself included, against one team.
class Crossplay {
 public:
  // Throws an InputError unless the game has partners and each of `bots` is one bot.
  Crossplay(const AnyGame& game, std::vector<Entrant> bots);

  // The team, then the partnerships. The results given below must be among these.
  std::vector<Entrant> entrants(const Entrant& team) const;

  Json json(const Results& results) const;
  std::string table(const Results& results) const;

 private:
  static Outcomes outcomes(const Results& results, int bot, int partner);

  std::vector<Entrant> bots_;
};

}  // namespace outback::cli

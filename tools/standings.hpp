#pragma once

#include "outback/selfplay/tournament/results.hpp"
#include "outback/tools/output.hpp"

namespace outback::cli {

// A tournament's entrants from the highest rating down, in each form that is printed.
class Standings {
 public:
  Standings(const Results& results, int anchor);

  std::string table() const;
  std::string crosstable() const;
  // The keys `ratings` and `crosstable`.
  Json json() const;
  std::string csv() const;

 private:
  const std::string& label(int entrant) const { return results_.entrants()[entrant].label; }

  const Results& results_;
  int anchor_;
  std::vector<Rating> ratings_;
  std::vector<int> order_;
};

}  // namespace outback::cli

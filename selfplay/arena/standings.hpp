#pragma once

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/arena/results.hpp"

namespace outback {

// A tournament's entrants from the highest rating down, in each form that is printed.
class Standings {
 public:
  // How far the highest rating is above the next.
  struct Lead {
    int first;
    int second;
    double elo;
    std::optional<double> error;   // half the 95% interval of that difference
    std::optional<bool> is_clear;  // empty where the games support no verdict
  };

  Standings(const Results& results, int anchor);

  // Nothing unless two entrants are rated.
  std::optional<Lead> lead() const;

  std::string table() const;
  std::string crosstable() const;
  // Who leads, what the games were like, and how to read the table.
  std::string footnotes() const;
  // The keys `ratings`, `crosstable`, `evidence`, `lead`, `anchor` and `games`, and
  // evidence_json()'s.
  Json json() const;
  std::string csv() const;

 private:
  const std::string& label(int entrant) const { return results_.entrants()[entrant].label; }
  // Whether so little is known of the anchor that it hides what is known of the others.
  bool anchor_hides_rivals() const;
  std::string lead_text(const Lead& lead) const;
  Json lead_json() const;

  const Results& results_;
  int anchor_;
  std::vector<Rating> ratings_;
  std::vector<int> order_;
};

}  // namespace outback

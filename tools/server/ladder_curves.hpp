#pragma once

#include <map>

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/training/ladder_verdict.hpp"

namespace outback::server {

// A run's ladder: a curve for each opponent, and for each set of terms that it was played on. Two
// runs' scores are compared only where their curves have the same `measure`.
class LadderCurves {
 public:
  using Settings = std::map<std::string, std::string, std::less<>>;  // as TOML

  // These three are told the metrics in order.
  void add_change(std::string_view key, std::string_view before);
  void add_rung(std::string_view opponent, std::string_view content, double seconds, PastRung rung);
  void set_warning(std::optional<std::string> warning) { warning_ = std::move(warning); }

  // The keys `ladder`, `standing`, `trend` and `warning`. `now` is the settings in force, and
  // `even` the score between equals, if that is known.
  Json json(const Settings& now, std::optional<double> even) const;

 private:
  struct Round {
    std::string opponent;
    std::string content;
    std::size_t changes_before;
    double seconds;
    PastRung rung;
  };
  struct Curve;

  std::vector<Curve> curves(const Settings& now) const;
  Json trend(std::span<const Curve> all, std::optional<double> even) const;

  std::vector<std::pair<std::string, std::string>> changes_;  // keys, and the values until then
  std::vector<Round> rounds_;
  std::optional<std::string> warning_;
};

// For each measure that two runs' summaries share, the first one's lead and a verdict in words.
Json compare_runs(std::string_view name, const Json& run, std::string_view other_name,
                  const Json& other);

}  // namespace outback::server

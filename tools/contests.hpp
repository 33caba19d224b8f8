#pragma once

// What `match`, `tournament` and `elo` share.

#include <set>

#include "outback/selfplay/tournament/contest.hpp"
#include "outback/tools/command.hpp"
#include "outback/tools/output.hpp"

namespace outback::cli {

// A whole number of groups, for any number of seats.
inline constexpr std::int64_t default_games = 120;

inline constexpr Option log_option{
    "--log", "Keep each outside engine's transcripts and standard error in this folder", "DIR"};
inline constexpr Option sprt_option{"--sprt", "Test whether the Elo is E0 or E1, with 5% errors",
                                    "E0,E1"};
inline constexpr Option model_option{
    "--model", "What the test's Elo means: logistic (default) or normalized", "MODEL"};

// A Contest as the command line runs it: with --out, progress and warnings.
class ContestRunner {
 public:
  ContestRunner(const Arguments& arguments, Results& results, const PlayOptions& options);

  // Rounds up to whole groups.
  void schedule(const Series& series, std::int64_t games);
  // Shows progress, with any lines from `describe`, until all is played or `is_settled`.
  void play(const std::function<std::string()>& describe,
            const std::function<bool()>& is_settled = {});

 private:
  void report_forfeit(const GameRecord& record);

  Contest contest_;
  std::size_t openings_listed_;
  std::int64_t most_groups_ = 0;
  std::set<int> rounded_;  // the group sizes that have been warned of
  std::map<std::string, int> forfeits_;
};

std::optional<Sprt> read_sprt(const Arguments& arguments);

// Add the keys `elo`, `elo_error` and `los`, then `llr` and `verdict`, and say the same in words.
void add_statistics(const Outcomes& outcomes, const std::optional<Sprt>& sprt, Json& object);
std::vector<std::vector<std::string>> statistics_rows(const Outcomes& outcomes,
                                                      const std::optional<Sprt>& sprt);
// "61.5% ± 3.1".
std::string score_text(const Estimate& estimate);

}  // namespace outback::cli

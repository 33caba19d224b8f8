#pragma once

#include <set>

#include "outback/selfplay/arena/requests.hpp"
#include "outback/selfplay/arena/tournament.hpp"

namespace outback {

// A Tournament as a request describes it, which tells an observer of its progress and its troubles.
class Contest {
 public:
  // `factory` has made the entrants.
  Contest(const ContestRequest& request, const BotFactory& factory, std::vector<Entrant> entrants,
          bool is_rated, const Manifest::Anchor& anchor, std::atomic<bool>& stop,
          Observer& observer);

  Results& results() { return results_; }
  std::size_t openings_listed() const { return options_.openings.listed(); }

  // Rounds up to whole groups.
  void schedule(const Series& series, std::int64_t games);
  // Until all is played or `is_settled`. The progress shown ends with the text of `describe`.
  void play(const std::function<std::string()>& describe,
            const std::function<bool()>& is_settled = {});

 private:
  void report_forfeit(const GameRecord& record);
  void warn_of_crowded_clocks() const;

  Observer& observer_;
  PlayOptions options_;
  Results results_;
  Tournament tournament_;
  std::int64_t most_groups_ = 0;
  std::set<int> rounded_;  // the group sizes that have been warned of
  std::map<std::string, int> forfeits_;
};

}  // namespace outback

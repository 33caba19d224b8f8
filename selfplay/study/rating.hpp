#pragma once

#include "outback/engine/base/json.hpp"
#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/arena/results.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/selfplay/study/plan.hpp"

namespace outback {

struct RatedRun {
  struct Stage {
    double games;
    double seconds;
    double elo;
  };

  std::array<Stage, study_stages.size()> stages{};
  std::vector<double> scores{};  // its last network's, against each fixed bot
};

struct StudyRatings {
  std::vector<RatedRun> runs;         // in the plan's order
  std::vector<std::string> versus{};  // the fixed bots' labels
  std::int64_t games = 0;
  Json search{};  // the networks' keys in force
  GameCounts among_networks{};
  std::vector<GameCounts> against_versus{};  // for each fixed bot
};

// Plays the games that the ratings lack, as a tournament in the study's folder. Throws Interrupted
// once `stop` is set.
StudyRatings rate_study(const StudyPlan& plan, const StudyRequest& request, BotFactory& factory,
                        std::vector<Entrant> versus, std::atomic<bool>& stop, Observer& observer);

// Calls play(a, b, games) for each pairing, from entrants that are numbered by run and then by
// stage. The last networks play a round robin, which leaves their ratings with errors that are
// alike and as good as independent. Each earlier one plays all of those, for half as many games.
void for_each_study_pairing(int runs, std::int64_t rating_games,
                            const std::function<void(int a, int b, std::int64_t games)>& play);

}  // namespace outback

#pragma once

#include "outback/engine/base/json.hpp"
#include "outback/selfplay/study/rating.hpp"
#include "outback/selfplay/study/statistics.hpp"

namespace outback {

// What a study has shown of each arm, in each form that is printed. Elo is from the first arm's
// mean.
struct StudyFindings {
  struct Point {
    double games;
    double seconds;
    SeedMean elo;  // its error is of this arm's own mean, and not of a difference
  };

  struct Row {
    std::string label;
    Json settings;
    std::vector<std::string> folders{};  // by seed, like the next
    std::vector<double> elos{};
    SeedDifference difference{};  // from the first arm
    std::optional<std::string> verdict{};
    std::vector<Point> curve{};
    std::vector<SeedMean> scores{};  // against each fixed bot
  };

  StudyFindings(const AnyGame& any_game, const StudyPlan& plan, const StudyRequest& request,
                const StudyRatings& ratings);

  Json json() const;
  std::string table() const;
  std::string csv() const;

  std::string game;
  std::string bot;
  bool by_time;
  bool corrects_luck;
  std::int64_t rating_games;
  std::vector<std::string> versus;
  std::vector<Row> arms;
  Json search;
  GameCounts counts;                   // of the rating games
  std::optional<std::string> warning;  // if figures are withheld
};

}  // namespace outback

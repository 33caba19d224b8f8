#include "outback/selfplay/study/findings.hpp"

#include "outback/engine/base/csv.hpp"
#include "outback/engine/base/display.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/selfplay/arena/evidence.hpp"
#include "outback/selfplay/arena/match_report.hpp"
#include "outback/selfplay/study/folder.hpp"

namespace outback {
namespace {

Json settings_json(const Arm& arm) {
  Json settings = Json::object();
  for (const auto& setting : arm.varied) {
    std::visit([&](const auto& value) { settings[setting.first] = value; },
               read_toml("value = " + setting.second)[0].value);
  }
  return settings;
}

StudyFindings::Row row_of(const Arm& arm, const StudyPlan& plan, const StudyRatings& ratings) {
  StudyFindings::Row row{arm.label(), settings_json(arm)};
  std::vector<const RatedRun*> own;
  for (std::size_t i = 0; i < plan.runs.size(); ++i) {
    if (plan.runs[i].arm != &arm) continue;
    own.push_back(&ratings.runs[i]);
    row.folders.push_back(plan.runs[i].request.folder.string());
    row.elos.push_back(own.back()->stages.back().elo);
  }
  const auto mean_of = [&](auto figure_of) {
    std::vector<double> figures(own.size());
    std::ranges::transform(own, figures.begin(), figure_of);
    return mean_over_seeds(figures);
  };
  for (std::size_t i = 0; i < study_stages.size(); ++i) {
    row.curve.push_back({mean_of([&](const RatedRun* run) { return run->stages[i].games; }).mean,
                         mean_of([&](const RatedRun* run) { return run->stages[i].seconds; }).mean,
                         mean_of([&](const RatedRun* run) { return run->stages[i].elo; })});
  }
  for (std::size_t i = 0; i < ratings.versus.size(); ++i)
    row.scores.push_back(mean_of([&](const RatedRun* run) { return run->scores[i]; }));
  return row;
}

Estimate score_of(const SeedMean& score) {
  Estimate estimate{.score = score.mean};
  if (score.error)
    estimate.score_error = std::min(*score.error, std::max(score.mean, 1 - score.mean));
  return estimate;
}

Json row_json(const StudyFindings::Row& row, std::span<const std::string> versus) {
  Json object{{"name", row.label},
              {"settings", row.settings},
              {"seeds", row.elos.size()},
              {"elo", figure(row.difference.mean)},
              {"elo_error", figure(row.difference.error)},
              {"verdict", row.verdict ? Json(*row.verdict) : Json()},
              {"runs", Json::array()},
              {"curve", Json::array()},
              {"versus", Json::array()}};
  for (std::size_t i = 0; i < row.elos.size(); ++i)
    object["runs"].push_back({{"folder", row.folders[i]}, {"elo", figure(row.elos[i])}});
  for (const auto& [games, seconds, elo] : row.curve) {
    object["curve"].push_back({{"games", figure(games)},
                               {"seconds", figure(seconds)},
                               {"elo", figure(elo.mean)},
                               {"elo_error", figure(elo.error)}});
  }
  for (std::size_t i = 0; i < versus.size(); ++i) {
    const Estimate score = score_of(row.scores[i]);
    object["versus"].push_back({{"bot", versus[i]},
                                {"score", figure(score.score)},
                                {"score_error", figure(score.score_error)},
                                {"score_low", figure(score.low())},
                                {"score_high", figure(score.high())}});
  }
  return object;
}

}  // namespace

StudyFindings::StudyFindings(const AnyGame& any_game, const StudyPlan& plan,
                             const StudyRequest& request, const StudyRatings& ratings)
    : game(any_game.facts().spec),
      bot(plan.bot),
      by_time(request.training.seconds.has_value()),
      corrects_luck(request.scoring == Scoring::luck_corrected),
      rating_games(ratings.games),
      versus(ratings.versus),
      search(ratings.search),
      counts(ratings.among_networks) {
  for (const Arm& arm : plan.arms) arms.push_back(row_of(arm, plan, ratings));
  const double zero = arms[0].curve.back().elo.mean;
  for (Row& row : arms) {
    for (double& elo : row.elos) elo -= zero;
    for (Point& point : row.curve) point.elo.mean -= zero;
  }

  arms[0].difference.error = 0;
  const auto others = std::span(arms).subspan(1);
  std::vector<SeedDifference> differences;
  for (Row& row : others)
    differences.push_back(row.difference = difference_over_seeds(row.elos, arms[0].elos));
  const std::vector<bool> real = which_are_real(differences);
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (!differences[i].error) continue;
    const char* direction = differences[i].mean > 0 ? "stronger" : "weaker";
    others[i].verdict = real[i] ? direction : "undecided";
  }

  const auto withholds = [&](const GameCounts& games, const std::string& which) {
    if (4 * games.not_played_out() <= games.games) return false;
    warning = formatted("{}of the {} games {}, {}, so no interval or verdict is given for those",
                        warning ? *warning + "; " : "", with_commas(games.games), which,
                        not_played_out_text(games));
    return true;
  };
  if (withholds(ratings.among_networks, "between the networks")) {
    for (Row& row : others) {
      row.difference.error.reset();
      row.verdict.reset();
    }
  }
  for (std::size_t bot_index = 0; bot_index < versus.size(); ++bot_index) {
    counts += ratings.against_versus[bot_index];
    if (!withholds(ratings.against_versus[bot_index], "against " + quote(versus[bot_index])))
      continue;
    for (Row& row : arms) row.scores[bot_index].error.reset();
  }
}

Json StudyFindings::json() const {
  Json object{{"version", StudyFolder::version},
              {"revision", revision()},
              {"game", game},
              {"bot", bot},
              {"budget", by_time ? "seconds" : "games"},
              {"correct_luck", corrects_luck},
              {"rating_games", rating_games},
              {"capped_games", counts.capped},
              {"forfeited_games", counts.forfeited},
              {"losses_on_time", counts.lost_on_time},
              {"search", search},
              {"warning", warning ? Json(*warning) : Json()},
              {"arms", Json::array()},
              {"differences", Json::array()}};
  for (const Row& row : arms) {
    object["arms"].push_back(row_json(row, versus));
    for (const Row& earlier : std::span(arms.data(), &row)) {
      SeedDifference difference = difference_over_seeds(row.elos, earlier.elos);
      if (!row.difference.error) difference.error.reset();
      object["differences"].push_back({{"arm", row.label},
                                       {"from", earlier.label},
                                       {"elo", figure(difference.mean)},
                                       {"elo_error", figure(difference.error)}});
    }
  }
  return object;
}

std::string StudyFindings::table() const {
  std::vector<std::vector<std::string>> rows{{"arm", "seeds", "Elo", "95%", "verdict"}};
  for (const std::string& label : versus) rows[0].push_back("against " + label);
  rows[0].emplace_back("each seed's Elo");
  for (const Row& row : arms) {
    const bool first = rows.size() == 1;
    rows.push_back({row.label, std::to_string(row.elos.size()),
                    formatted("{:+.0f}", row.difference.mean),
                    first ? "" : or_unknown(row.difference.error, "±{:.0f}"),
                    first ? "baseline" : row.verdict.value_or("none")});
    for (const SeedMean& score : row.scores) rows.back().push_back(score_text(score_of(score)));
    std::string elos;
    for (const double elo : row.elos) elos += formatted("{}{:+.0f}", elos.empty() ? "" : " ", elo);
    rows.back().push_back(elos);
  }
  return table_text(rows, "lrrrl") +
         formatted("\nRated as {} in {} games{}{}. {}\n", printable(bot), with_commas(rating_games),
                   counts.not_played_out() > 0 ? ", of which " + not_played_out_text(counts) : "",
                   corrects_luck ? ", with the luck of the deals taken out" : "",
                   arms[0].elos.size() > 1 ? "Intervals cover seeds as well as games."
                                           : "One seed gives no interval.");
}

std::string StudyFindings::csv() const {
  std::vector<std::string> cells;
  for (const auto& setting : arms[0].settings.items()) cells.push_back(setting.key());
  cells.emplace_back("seeds,elo,elo_error,verdict,train_games,train_seconds");
  for (const std::string& label : versus)
    cells.insert(cells.end(),
                 {csv_text("score against " + label), csv_text("score_error against " + label)});
  std::string text = join(cells, ",") + "\r\n";
  for (const Row& row : arms) {
    cells.clear();
    for (const Json& value : row.settings) {
      const std::string written = value.is_string() ? value.get<std::string>() : json_text(value);
      cells.push_back(value.is_number() ? written : csv_text(written));
    }
    cells.insert(cells.end(),
                 {std::to_string(row.elos.size()), csv_number(row.difference.mean),
                  csv_number(row.difference.error), row.verdict.value_or(""),
                  csv_number(row.curve.back().games), csv_number(row.curve.back().seconds)});
    for (const SeedMean& score : row.scores)
      cells.insert(cells.end(), {csv_number(score.mean), csv_number(score_of(score).score_error)});
    text += join(cells, ",") + "\r\n";
  }
  return text;
}

}  // namespace outback

#include "outback/selfplay/arena/standings.hpp"

#include <algorithm>
#include <numeric>

#include "outback/engine/base/csv.hpp"
#include "outback/engine/base/display.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/evidence.hpp"

namespace outback {

Standings::Standings(const Results& results, int anchor)
    : results_(results),
      anchor_(anchor),
      ratings_(results.ratings(anchor)),
      order_(ratings_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, std::greater(),
                           [&](int entrant) { return ratings_[entrant].elo; });
}

bool Standings::anchor_hides_rivals() const {
  return std::ranges::any_of(ratings_, [](const Rating& rating) {
    return rating.error && rating.error_in_field && *rating.error > 3 * *rating.error_in_field;
  });
}

std::optional<Standings::Lead> Standings::lead() const {
  if (order_.size() < 2 || !ratings_[order_[1]].elo) return std::nullopt;
  const int first = order_[0];
  const int second = order_[1];
  // Two ratings share much of their error, so the difference is measured from one of them.
  const Rating apart = second == anchor_ ? ratings_[first] : results_.ratings(second)[first];
  if (!apart.elo) return std::nullopt;
  Lead lead{first, second, *apart.elo, apart.error, std::nullopt};
  if (apart.error) lead.is_clear = *apart.elo > *apart.error;

  // A match is judged by its score. So is a pairing near a sweep, where Elo has no upper limit.
  const double even = 1.0 / results_.game().facts().teams;
  const bool is_match = results_.tallies().size() == 1;
  for (const auto& [a, b] : {std::pair(first, second), std::pair(second, first)}) {
    const Series* series = results_.find(a, b);
    const Estimate met = series != nullptr ? estimate(series->tally().outcomes()) : Estimate();
    const auto low = met.low();
    const auto high = met.high();
    if (!low || !high) continue;
    const bool won = a == first ? *low > even : *high < even;
    if (is_match || (won && !met.elo_error)) lead.is_clear = won;
  }
  // Then an interval that disagrees with the verdict would only mislead.
  if (lead.error && lead.is_clear != (lead.elo > *lead.error)) lead.error.reset();
  return lead;
}

std::string Standings::lead_text(const Lead& lead) const {
  std::string_view verdict = "These games support no verdict on that";
  if (lead.is_clear) verdict = *lead.is_clear ? "That is clear" : "That is not yet clear";
  return formatted("{} is rated highest, {:.0f}{} Elo above {}. {}.", printable(label(lead.first)),
                   lead.elo, lead.error ? formatted(" ± {:.0f}", *lead.error) : "",
                   printable(label(lead.second)), verdict);
}

Json Standings::lead_json() const {
  const auto found = lead();
  if (!found) return nullptr;
  return {{"name", label(found->first)},
          {"over", label(found->second)},
          {"elo", figure(found->elo)},
          {"elo_error", figure(found->error)},
          {"clear", found->is_clear ? Json(*found->is_clear) : Json()},
          {"text", lead_text(*found)}};
}

std::string Standings::table() const {
  std::vector<std::vector<std::string>> rows{
      {"", "name", "Elo", "95%", "in field", "games", "distinct", "score", ""}};
  for (const int entrant : order_) {
    const auto total = results_.total(entrant);
    const auto& checkpoint = results_.entrants()[entrant].checkpoint;
    std::vector<std::string> notes;
    if (checkpoint && checkpoint->seconds)
      notes.push_back("trained for " + duration_text(*checkpoint->seconds));
    if (const auto lost = results_.forfeits(entrant); lost > 0)
      notes.push_back(with_commas(lost) + " forfeited");
    rows.push_back(
        {std::to_string(rows.size()), label(entrant), or_unknown(ratings_[entrant].elo, "{:+.0f}"),
         entrant == anchor_ ? "anchor" : or_unknown(ratings_[entrant].error, "±{:.0f}"),
         or_dash(ratings_[entrant].error_in_field, "±{:.0f}"), with_commas(total.games),
         with_commas(total.distinct), or_dash(total.mean(), "{:.1f}%", 100), join(notes, ", ")});
  }
  return table_text(rows, "rlrrrrrrl");
}

std::string Standings::footnotes() const {
  std::string text;
  if (const auto found = lead()) text = lead_text(*found) + "\n\n";
  text += table_text(evidence_rows(results_), "l");
  if (results_.scoring() == Scoring::luck_corrected)
    text += "\nThe luck of the deals is taken out wherever that narrows the intervals.\n";
  if (anchor_hides_rivals()) {
    text += formatted(
        "\nThe 95% intervals mostly measure the distance from {}. Compare rivals by 'in field', "
        "which is measured from the field's mean.\n",
        printable(label(anchor_)));
  }
  return text;
}

std::string Standings::crosstable() const {
  std::vector<std::vector<std::string>> rows{{"", ""}};
  for (const int entrant : order_) {
    rows[0].push_back(std::to_string(rows.size()));
    rows.push_back({rows[0].back(), label(entrant)});
    for (const int other : order_) {
      rows.back().push_back(or_dash(results_.score(entrant, other).mean(), "{:.1f}", 100));
    }
  }
  const bool alone = results_.game().facts().teams > 2;
  return formatted("Each row's score in percent, {}\n{}",
                   alone ? "alone among copies of the column" : "against the column",
                   table_text(rows, "rlr"));
}

Json Standings::json() const {
  Json ratings = Json::array();
  Json crosstable = Json::array();
  Json evidence = Json::array();
  const bool corrected = results_.scoring() == Scoring::luck_corrected;
  for (const int entrant : order_) {
    const auto total = results_.total(entrant);
    ratings.push_back({{"name", label(entrant)},
                       {"elo", figure(ratings_[entrant].elo)},
                       {"elo_error", figure(ratings_[entrant].error)},
                       {"games", total.games},
                       {"score", figure(total.mean())},
                       {"forfeits", results_.forfeits(entrant)}});
    if (corrected) ratings.back()["raw_score"] = figure(total.raw_mean());
    evidence.push_back({{"name", label(entrant)},
                        {"distinct_games", total.distinct},
                        {"elo_error_in_field", figure(ratings_[entrant].error_in_field)}});
    if (const auto& checkpoint = results_.entrants()[entrant].checkpoint) {
      ratings.back().update({{"run", checkpoint->run},
                             {"train_games", checkpoint->games},
                             {"train_seconds", figure(checkpoint->seconds)}});
    }
    for (const int other : order_) {
      const auto score = results_.score(entrant, other);
      if (score.games == 0) continue;
      crosstable.push_back({{"name", label(entrant)},
                            {"opponent", label(other)},
                            {"games", score.games},
                            {"distinct_games", score.distinct},
                            {"score", figure(score.mean())}});
      if (!corrected) continue;
      const Series* series = results_.find(entrant, other);
      const Tally& tally = (series != nullptr ? series : results_.find(other, entrant))->tally();
      crosstable.back().update(
          {{"score_error", figure(estimate(tally.outcomes()).score_error)},
           {"raw_score", figure(score.raw_mean())},
           {"raw_score_error", figure(estimate(tally.raw_outcomes()).score_error)}});
    }
  }
  Json object{{"ratings", ratings},       {"crosstable", crosstable},
              {"evidence", evidence},     {"lead", lead_json()},
              {"anchor", label(anchor_)}, {"games", results_.counts().games}};
  object.update(evidence_json(results_));
  return object;
}

std::string Standings::csv() const {
  std::string text = "name,elo,elo_error,games,score,forfeits,run,train_games,train_seconds";
  for (const int other : order_) text += "," + csv_text("score against " + label(other));
  text += ",distinct_games,elo_error_in_field\r\n";
  for (const int entrant : order_) {
    const auto total = results_.total(entrant);
    std::vector cells{csv_text(label(entrant)),
                      csv_number(ratings_[entrant].elo),
                      csv_number(ratings_[entrant].error),
                      std::to_string(total.games),
                      csv_number(total.mean()),
                      std::to_string(results_.forfeits(entrant))};
    if (const auto& checkpoint = results_.entrants()[entrant].checkpoint) {
      cells.insert(cells.end(), {csv_text(checkpoint->run), std::to_string(checkpoint->games),
                                 csv_number(checkpoint->seconds)});
    } else {
      cells.resize(cells.size() + 3);
    }
    for (const int other : order_)
      cells.push_back(csv_number(results_.score(entrant, other).mean()));
    cells.insert(cells.end(),
                 {std::to_string(total.distinct), csv_number(ratings_[entrant].error_in_field)});
    text += join(cells, ",") + "\r\n";
  }
  return text;
}

}  // namespace outback

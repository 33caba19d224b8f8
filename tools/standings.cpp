#include "outback/tools/standings.hpp"

#include <algorithm>
#include <numeric>

#include "outback/engine/text.hpp"

namespace outback::cli {
namespace {

// In quotes, and behind a ' if a spreadsheet would take it for a formula.
std::string csv_text(std::string_view text) {
  const std::string shown = printable(text);
  const bool formula = trim(shown).find_first_of("=+-@") == 0;
  std::string cell = formula ? "\"'" : "\"";
  for (const char c : shown) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_number(std::optional<double> value) { return value ? figure(value).dump() : ""; }

}  // namespace

Standings::Standings(const Results& results, int anchor)
    : results_(results),
      anchor_(anchor),
      ratings_(results.ratings(anchor)),
      order_(ratings_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, std::greater(),
                           [&](int entrant) { return ratings_[entrant].elo; });
}

std::string Standings::table() const {
  std::vector<std::vector<std::string>> rows{{"", "name", "Elo", "95%", "games", "score", ""}};
  for (const int entrant : order_) {
    const auto total = results_.total(entrant);
    const auto& checkpoint = results_.entrants()[entrant].checkpoint;
    std::vector<std::string> notes;
    if (checkpoint && checkpoint->seconds)
      notes.push_back("trained for " + duration_text(*checkpoint->seconds));
    if (const auto lost = results_.forfeits(entrant); lost > 0)
      notes.push_back(with_commas(lost) + " forfeited");
    rows.push_back(
        {std::to_string(rows.size()), label(entrant), or_dash(ratings_[entrant].elo, "{:+.0f}"),
         entrant == anchor_ ? "anchor" : or_dash(ratings_[entrant].error, "±{:.0f}"),
         with_commas(total.games), or_dash(total.mean(), "{:.1f}%", 100), join(notes, ", ")});
  }
  return table_text(rows, "rlrrrrl");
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
  for (const int entrant : order_) {
    const auto total = results_.total(entrant);
    ratings.push_back({{"name", label(entrant)},
                       {"elo", figure(ratings_[entrant].elo)},
                       {"elo_error", figure(ratings_[entrant].error)},
                       {"games", total.games},
                       {"score", figure(total.mean())},
                       {"forfeits", results_.forfeits(entrant)}});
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
                            {"score", figure(score.mean())}});
    }
  }
  return {{"ratings", ratings}, {"crosstable", crosstable}};
}

std::string Standings::csv() const {
  std::string text = "name,elo,elo_error,games,score,forfeits,run,train_games,train_seconds";
  for (const int other : order_) text += "," + csv_text("score against " + label(other));
  text += "\r\n";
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
    text += join(cells, ",") + "\r\n";
  }
  return text;
}

}  // namespace outback::cli

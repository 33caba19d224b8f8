#include "outback/tools/server/ladder_curves.hpp"

#include <algorithm>
#include <ranges>

#include "outback/engine/base/text.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/selfplay/arena/match_report.hpp"
#include "outback/tools/server/curves.hpp"

namespace outback::server {
namespace {

constexpr std::string_view checkpoint_label = "checkpoint ";
constexpr std::string_view earlier_self = "itself at half the games";
// The settings that a score on the ladder depends on.
constexpr std::array<std::string_view, 4> ladder_terms{"ladder.sims", "ladder.opponents",
                                                       "seats.against", "seats.partner"};

// Empty for a fixed opponent.
std::string_view own_network_name(std::string_view opponent) {
  if (opponent.starts_with(checkpoint_label)) return earlier_self;
  if (opponent == "parent") return "its parent";
  return opponent == "best" ? "its best so far" : "";
}

std::string term_in(const LadderCurves::Settings& settings, std::string_view key) {
  const auto found = settings.find(key);
  return found == settings.end() || found->second == R"("")" ? "" : found->second;
}

// "greedy, at 32 simulations".
std::string terms_title(std::string_view opponent, const LadderCurves::Settings& settings) {
  std::string title(opponent);
  if (const auto sims = term_in(settings, "ladder.sims"); !sims.empty())
    title += formatted(", at {} simulations", sims);
  if (const auto partner = term_in(settings, "seats.partner"); !partner.empty())
    title += ", beside " + partner;
  return title;
}

// A label that is not the bot's own text may stand for another bot in another run.
std::string measure_of(const std::string& opponent, const LadderCurves::Settings& settings) {
  const std::string bots =
      term_in(settings, "ladder.opponents") + term_in(settings, "seats.against");
  const bool is_spelled_out = bots.find(toml_text(opponent)) != std::string::npos;
  return terms_title(opponent, settings) + (is_spelled_out ? "" : " " + bots);
}

std::string rung_text(const PastRung& rung) {
  return score_text({.score = rung.score, .score_error = rung.error});
}

std::string points_text(const ScoreLead& lead) {
  return formatted("{:.1f}{} points", 100 * lead.lead,
                   lead.error ? formatted(" ± {:.1f}", 100 * *lead.error) : "");
}

PastRung last_rung(const Json& curve) {
  const Json& error = curve["error"].back();
  return {.score = curve["score"].back().get<double>(),
          .error = error.is_null() ? std::nullopt : std::optional(error.get<double>())};
}

}  // namespace

struct LadderCurves::Curve {
  std::string opponent;
  std::string title;
  std::string measure;
  bool is_fixed;
  std::vector<double> seconds{};
  std::vector<PastRung> rungs{};

  // Rounds are thinned, not averaged, so that each keeps its own interval.
  Json json() const {
    Json curve{{"opponent", opponent}, {"title", title}, {"measure", measure}, {"fixed", is_fixed}};
    const std::size_t step = (rungs.size() + most_points - 1) / most_points;
    for (std::size_t i = (rungs.size() - 1) % step; i < rungs.size(); i += step) {
      curve["seconds"].push_back(figure(seconds[i]));
      curve["games"].push_back(figure(rungs[i].trained_games));
      curve["score"].push_back(figure(rungs[i].score));
      curve["error"].push_back(figure(rungs[i].error));
    }
    return curve;
  }
};

void LadderCurves::add_change(std::string_view key, std::string_view before) {
  if (std::ranges::count(ladder_terms, key) > 0) changes_.emplace_back(key, before);
}

void LadderCurves::add_rung(std::string_view opponent, std::string_view content, double seconds,
                            PastRung rung) {
  if (opponent.starts_with(checkpoint_label)) {
    rung.opponent_games =
        static_cast<double>(to_integer(opponent.substr(checkpoint_label.size())).value_or(0));
  }
  rounds_.push_back({std::string(opponent), std::string(content), changes_.size(), seconds, rung});
}

// Those that were played last come first, and then those against fixed opponents.
std::vector<LadderCurves::Curve> LadderCurves::curves(const Settings& now) const {
  std::map<std::string, Curve> by_measure;
  Settings then = now;
  std::size_t changes = changes_.size();
  for (const auto& round : std::views::reverse(rounds_)) {
    for (; changes > round.changes_before; --changes)
      then[changes_[changes - 1].first] = changes_[changes - 1].second;
    const std::string own(own_network_name(round.opponent));
    const std::string& opponent = own.empty() ? round.opponent : own;
    const std::string title = terms_title(opponent, then);
    const std::string measure = own.empty() ? measure_of(opponent, then) + round.content : title;
    Curve& curve =
        by_measure.try_emplace(measure, Curve{opponent, title, measure, own.empty()}).first->second;
    curve.seconds.push_back(round.seconds);
    curve.rungs.push_back(round.rung);
  }
  std::vector<Curve> all;
  for (auto& [measure, curve] : by_measure) {
    std::ranges::reverse(curve.seconds);
    std::ranges::reverse(curve.rungs);
    all.push_back(std::move(curve));
  }
  std::ranges::stable_sort(all, std::greater(), [](const Curve& curve) {
    return std::pair(curve.seconds.back(), curve.is_fixed);
  });
  return all;
}

// It rests on one opponent, since the best of several verdicts would too often be wrong. The run's
// earlier self is preferred, which it cannot outgrow.
Json LadderCurves::trend(std::span<const Curve> all, std::optional<double> even) const {
  if (warning_) return {{"verdict", "weaker"}, {"text", *warning_}};
  if (rounds_.empty()) return nullptr;
  const double games = rounds_.back().rung.trained_games;
  const auto judged = [](const ScoreLead& gain, const std::string& evidence) -> Json {
    const char* direction = gain.lead > 0 ? "stronger" : "weaker";
    return {{"verdict", gain.is_clear() ? direction : "undecided"}, {"text", evidence}};
  };
  for (const Curve& curve : all) {
    if (curve.is_fixed || curve.opponent != earlier_self || !even) continue;
    if (const auto gain = gain_over_checkpoints(curve.rungs, games, *even)) {
      return judged(*gain, formatted("lately it scores {} against {}",
                                     rung_text({.score = *even + gain->lead, .error = gain->error}),
                                     earlier_self));
    }
  }
  for (const Curve& curve : all) {
    if (!curve.is_fixed) continue;
    if (const auto gain = gain_against_fixed(curve.rungs, games)) {
      return judged(*gain, formatted("since half the games it has gained {} against {}",
                                     points_text(*gain), curve.opponent));
    }
  }
  return nullptr;
}

Json LadderCurves::json(const Settings& now, std::optional<double> even) const {
  const std::vector<Curve> all = curves(now);
  Json ladder = Json::array();
  for (const Curve& curve : all) ladder.push_back(curve.json());
  Json standing;
  if (const auto last = std::ranges::find_if(all, &Curve::is_fixed); last != all.end()) {
    standing = {{"title", last->title},
                {"measure", last->measure},
                {"score", figure(last->rungs.back().score)},
                {"text", rung_text(last->rungs.back())}};
  }
  return {{"ladder", ladder},
          {"standing", standing},
          {"trend", trend(all, even)},
          {"warning", warning_ ? Json(*warning_) : Json()}};
}

Json compare_runs(std::string_view name, const Json& run, std::string_view other_name,
                  const Json& other) {
  Json comparisons = Json::array();
  if (run["game"] != other["game"]) return comparisons;
  for (const Json& curve : run["ladder"]) {
    for (const Json& like : other["ladder"]) {
      if (curve["fixed"] != true || curve["measure"] != like["measure"]) continue;
      std::pair ahead(name, last_rung(curve));
      std::pair behind(other_name, last_rung(like));
      const ScoreLead lead = lead_over(ahead.second, behind.second);
      if (lead.lead < 0) std::swap(ahead, behind);
      const std::string text = formatted(
          "{} Against {}, {} scores {} and {} {}: a lead of {}.",
          lead.is_clear() ? formatted("{} is stronger than {}.", ahead.first, behind.first)
                          : "These games cannot tell which is stronger, though a match could.",
          curve["title"].get<std::string>(), ahead.first, rung_text(ahead.second), behind.first,
          rung_text(behind.second), points_text(lead_over(ahead.second, behind.second)));
      comparisons.push_back({{"measure", curve["measure"]},
                             {"lead", figure(lead.lead)},
                             {"lead_error", figure(lead.error)},
                             {"clear", lead.is_clear()},
                             {"text", text}});
    }
  }
  return comparisons;
}

}  // namespace outback::server

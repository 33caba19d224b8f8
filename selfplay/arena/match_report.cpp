#include "outback/selfplay/arena/match_report.hpp"

#include "outback/engine/base/display.hpp"
#include "outback/selfplay/arena/evidence.hpp"

namespace outback {
namespace {

std::string_view verdict_name(Sprt::Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"undecided", "H0", "H1"};
  return names[static_cast<int>(verdict)];
}

std::string elo_text(const Outcomes& outcomes, const Estimate& result) {
  if (!result.score) return "unknown";
  if (!outcomes.played_out) return "withheld, since too many games were not played out";
  if (!result.elo) return "unbounded, since every game went one way";
  const std::string elo = formatted("{:+.1f}", *result.elo);
  if (result.elo_error) return formatted("{} ± {:.1f}", elo, *result.elo_error);
  const auto low = elo_of(result.low().value_or(0), outcomes.teams);
  const auto high = elo_of(result.high().value_or(1), outcomes.teams);
  if (low) return formatted("{} (at least {:+.1f}, with no upper limit)", elo, *low);
  if (high) return formatted("{} (at most {:+.1f}, with no lower limit)", elo, *high);
  return elo + " (with no limit either way)";
}

}  // namespace

void add_statistics(const Outcomes& outcomes, const std::optional<Sprt>& sprt, Json& object) {
  const Estimate result = estimate(outcomes);
  const auto llr = sprt ? sprt->llr(outcomes) : std::nullopt;
  object["score"] = figure(result.score);
  object["score_error"] = figure(result.score_error);
  object["score_low"] = figure(result.low());
  object["score_high"] = figure(result.high());
  object["elo"] = figure(result.elo);
  object["elo_error"] = figure(result.elo_error);
  object["los"] = figure(result.los);
  object["llr"] = figure(llr);
  object["verdict"] =
      sprt && outcomes.support_intervals() ? Json(verdict_name(Sprt::verdict(llr))) : Json();
}

void add_raw_score(const Tally& tally, Json& object) {
  if (tally.scoring() == Scoring::raw) return;
  const Estimate raw = estimate(tally.raw_outcomes());
  object["luck_corrected"] = tally.corrects();
  object["raw_score"] = figure(raw.score);
  object["raw_score_error"] = figure(raw.score_error);
}

Json match_json(const Results& results, const Tally& tally, const std::optional<Sprt>& sprt) {
  Json object{{"games", tally.games()},
              {"wins", tally.wins},
              {"draws", tally.draws},
              {"losses", tally.losses}};
  add_statistics(tally.outcomes(), sprt, object);
  add_raw_score(tally, object);
  object["ms_per_move"] = {figure(tally.ms_per_move(0)), figure(tally.ms_per_move(1))};
  object["forfeits"] = tally.forfeits;
  object.update(evidence_json(results));
  return object;
}

std::string score_text(const Estimate& estimate) {
  if (!estimate.score) return "unknown";
  const auto low = estimate.low();
  const auto high = estimate.high();
  if (!low || !high) return formatted("{:.1f}% (no interval)", 100 * *estimate.score);
  return formatted("{:.1f}% ({:.1f}% to {:.1f}%)", 100 * *estimate.score, 100 * *low, 100 * *high);
}

std::vector<std::vector<std::string>> statistics_rows(const Outcomes& outcomes,
                                                      const std::optional<Sprt>& sprt) {
  const Estimate result = estimate(outcomes);
  const std::string lack = outcomes.played_out ? "too little variety" : "too few games played out";
  std::vector<std::vector<std::string>> rows{
      {"score (95% interval)",
       score_text(result) + (outcomes.support_intervals() ? "" : ": " + lack)},
      {"Elo", elo_text(outcomes, result)},
      {"chance that it is stronger",
       result.los ? formatted("{:.1f}%", 100 * *result.los) : "unknown"}};
  if (outcomes.teams > 2)
    rows[0][1] += formatted(", where {:.1f}% is even", 100.0 / outcomes.teams);
  if (!sprt) return rows;
  if (!outcomes.support_intervals()) {
    rows.push_back({"SPRT", lack + " for a verdict"});
    return rows;
  }
  const auto llr = sprt->llr(outcomes);
  const auto verdict = Sprt::verdict(llr);
  std::string words(verdict_name(verdict));
  if (verdict != Sprt::Verdict::undecided) {
    const bool h1 = verdict == Sprt::Verdict::h1;
    words += formatted(": the Elo is {:g} rather than {:g}", h1 ? sprt->elo1 : sprt->elo0,
                       h1 ? sprt->elo0 : sprt->elo1);
  }
  rows.push_back({"SPRT", formatted("{} (LLR {}, bounds ±{:.2f})", words, or_dash(llr, "{:.2f}"),
                                    Sprt::bound)});
  return rows;
}

}  // namespace outback

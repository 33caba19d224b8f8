#include "outback/tools/contests.hpp"

#include "outback/tools/progress.hpp"

namespace outback::cli {
namespace {

std::string_view name_of(Sprt::Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"undecided", "H0", "H1"};
  return names[static_cast<int>(verdict)];
}

}  // namespace

ContestRunner::ContestRunner(const Arguments& arguments, Results& results,
                             const PlayOptions& options)
    : contest_(results, options, arguments.crew()), openings_listed_(options.openings.listed()) {
  if (const auto folder = arguments.find("--out")) {
    Progress progress;
    contest_.keep_in(*folder, [&](double done) {
      progress.update(done, [] { return "reading the games already played"; });
    });
  }
  if (!options.log.empty()) make_folder(options.log);
}

void ContestRunner::schedule(const Series& series, std::int64_t games) {
  const int size = series.pairing().group_size();
  const std::int64_t groups = (games + size - 1) / size;
  if (groups * size != games && rounded_.insert(size).second) {
    warn(formatted("playing {} games, not {}, so that each opening is played in all {} rotations",
                   groups * size, games, size));
  }
  most_groups_ = std::max(most_groups_, groups);
  contest_.schedule(series, groups * size);
}

void ContestRunner::play(const std::function<std::string()>& describe,
                         const std::function<bool()>& is_settled) {
  const std::int64_t total = contest_.games_scheduled();
  const std::int64_t before = total - contest_.games_left();
  if (before > 0) notice(formatted("{} of the games are already played", with_commas(before)));
  if (openings_listed_ > 0 && std::cmp_less(openings_listed_, most_groups_)) {
    warn(
        formatted("the file's {} openings will be used again if need be; bots that repeat their "
                  "games make the intervals too narrow",
                  openings_listed_));
  }
  if (is_settled && is_settled()) return;
  Progress progress;
  contest_.play([&](const GameRecord& record) {
    if (record.forfeiter >= 0) report_forfeit(record);
    const std::int64_t done = total - contest_.games_left();
    // A test ends when it ends, so the share of its cap says nothing.
    progress.update(is_settled ? 0 : static_cast<double>(done) / static_cast<double>(total),
                    [&] { return progress.count_text(done, total, before) + describe(); });
    return !(is_settled && is_settled());
  });
}

void ContestRunner::report_forfeit(const GameRecord& record) {
  constexpr int most_shown = 3;
  const std::string& bot = record.bots[record.forfeiter];
  const int count = ++forfeits_[bot];
  if (count > most_shown) return;
  const std::int64_t kept = contest_.games_kept();
  warn(formatted("{} forfeits {} ({}): {}{}", quote(bot),
                 kept > 0 ? formatted("recorded game {}", kept) : "a game", name_of(record.ending),
                 printable(record.reason),
                 count == most_shown ? ". Any more are only counted" : ""));
}

std::optional<Sprt> read_sprt(const Arguments& arguments) {
  const std::string model = lowercase(trim(arguments.find("--model").value_or("logistic")));
  if (model != "logistic" && model != "normalized") {
    refuse("--model must be logistic or normalized, not {}", quote(model));
  }
  const auto text = arguments.find("--sprt");
  if (!text) return std::nullopt;
  const auto bounds = split(*text, ',');
  if (bounds.size() != 2) refuse("--sprt takes two Elo figures, as in 0,10, not {}", quote(*text));
  const auto read = [](std::string_view bound) {
    return parse_real("each Elo in --sprt", trim(bound), -Sprt::largest_elo, Sprt::largest_elo);
  };
  const Sprt sprt{read(bounds[0]), read(bounds[1]),
                  model == "logistic" ? Sprt::Model::logistic : Sprt::Model::normalized};
  if (sprt.elo0 >= sprt.elo1) refuse("in --sprt E0,E1, E0 must be below E1, not {}", quote(*text));
  return sprt;
}

void add_statistics(const Outcomes& outcomes, const std::optional<Sprt>& sprt, Json& object) {
  const Estimate result = estimate(outcomes);
  const auto llr = sprt ? sprt->llr(outcomes) : std::nullopt;
  object["score"] = figure(result.score);
  object["score_error"] = figure(result.score_error);
  object["elo"] = figure(result.elo);
  object["elo_error"] = figure(result.elo_error);
  object["los"] = figure(result.los);
  object["llr"] = figure(llr);
  object["verdict"] = sprt ? Json(name_of(Sprt::verdict(llr))) : Json();
}

std::string score_text(const Estimate& estimate) {
  return or_dash(estimate.score, "{:.1f}%", 100) + " ± " +
         or_dash(estimate.score_error, "{:.1f}", 100);
}

std::vector<std::vector<std::string>> statistics_rows(const Outcomes& outcomes,
                                                      const std::optional<Sprt>& sprt) {
  const Estimate result = estimate(outcomes);
  std::string elo = or_dash(result.elo, "{:+.1f}") + " ± " + or_dash(result.elo_error, "{:.1f}");
  if (result.score && !result.elo) elo = "unbounded, since every game went one way";
  std::vector<std::vector<std::string>> rows{
      {"score", score_text(result) + " (95% interval)"},
      {"Elo", elo},
      {"chance that it is stronger", or_dash(result.los, "{:.1f}%", 100)}};
  if (outcomes.teams > 2)
    rows[0][1] += formatted(", where {:.1f}% is even", 100.0 / outcomes.teams);
  if (!sprt) return rows;
  const auto llr = sprt->llr(outcomes);
  const auto verdict = Sprt::verdict(llr);
  std::string words(name_of(verdict));
  if (verdict != Sprt::Verdict::undecided) {
    const bool h1 = verdict == Sprt::Verdict::h1;
    words += formatted(": the Elo is {:g} rather than {:g}", h1 ? sprt->elo1 : sprt->elo0,
                       h1 ? sprt->elo0 : sprt->elo1);
  }
  rows.push_back({"SPRT", formatted("{} (LLR {}, bounds ±{:.2f})", words, or_dash(llr, "{:.2f}"),
                                    Sprt::bound)});
  return rows;
}

}  // namespace outback::cli

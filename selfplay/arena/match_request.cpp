#include "outback/engine/base/display.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/contest.hpp"
#include "outback/selfplay/arena/entrants.hpp"
#include "outback/selfplay/arena/evidence.hpp"
#include "outback/selfplay/arena/match_report.hpp"

namespace outback {
namespace {

std::string match_text(const Results& results, const Tally& tally,
                       const std::optional<Sprt>& sprt) {
  auto rows = statistics_rows(tally.outcomes(), sprt);
  rows.insert(rows.begin(),
              {"games", formatted("{}: {} won, {} drawn, {} lost", with_commas(tally.games()),
                                  with_commas(tally.wins), with_commas(tally.draws),
                                  with_commas(tally.losses))});
  if (tally.corrects()) {
    rows.push_back({"score with the luck left in", score_text(estimate(tally.raw_outcomes()))});
  } else if (tally.scoring() == Scoring::luck_corrected) {
    rows.push_back({"the luck", "left in, since taking it out of these games narrows nothing"});
  }
  for (auto& row : evidence_rows(results)) rows.push_back(std::move(row));
  rows.push_back({"ms for each move", or_dash(tally.ms_per_move(0), "{:.3f}") + " against " +
                                          or_dash(tally.ms_per_move(1), "{:.3f}")});
  if (const auto [own, other] = tally.forfeits; own + other > 0) {
    rows.push_back({"forfeits", formatted("{} against {}", own, other)});
  }
  for (auto& row : rows) row[0].insert(0, "  ");
  return formatted("{} against {}\n{}", printable(tally.pairing().a->label),
                   printable(tally.pairing().b->label), table_text(rows, "l"));
}

}  // namespace

Report play_match(const AnyGame& game, const MatchRequest& request, std::atomic<bool>& stop,
                  Observer& observer) {
  const auto& sprt = request.sprt;
  const auto games =
      request.contest.games.value_or((sprt ? 10'000 : 1) * ContestRequest::default_games);
  BotFactory factory(game, request.contest.bots);
  std::vector entrants{make_entrant(factory, request.a), make_entrant(factory, request.b)};
  number_equal_labels(entrants);
  settle_entrants(request.contest.folder, entrants, observer);
  const Manifest::Anchor anchor{entrants[0].label};
  Contest contest(request.contest, factory, std::move(entrants), false, anchor, stop, observer);
  Results& results = contest.results();
  if (game.facts().teams == 2 && results.find(1, 0) != nullptr && results.find(0, 1) == nullptr) {
    refuse("{} holds this match with the bots the other way round: swap them to resume it",
           quote(request.contest.folder.value_or("").string()));
  }
  const Series& series = results.series(0, 1);
  const Tally& tally = series.tally();
  contest.schedule(series, games);

  const auto is_decided = [&] {
    return sprt && Sprt::verdict(sprt->llr(tally.outcomes())) != Sprt::Verdict::undecided;
  };
  // A file's later lines may be new, however its first ones repeat.
  const auto is_in_vain = [&] {
    return (!tally.outcomes().played_out ||
            std::cmp_greater_equal(tally.games() / tally.pairing().group_size(),
                                   contest.openings_listed())) &&
           is_futile(tally);
  };
  std::function<bool()> is_settled;
  if (sprt) {
    is_settled = [&] {
      return tally.games() == tally.outcomes().games() && (is_decided() || is_in_vain());
    };
  }
  contest.play(
      [&] {
        return ", " + score_text(estimate(tally.outcomes())) +
               (sprt ? ", LLR " + or_dash(sprt->llr(tally.outcomes()), "{:.2f}") : "");
      },
      is_settled);
  if (sprt && tally.games() < games && !is_decided() && is_in_vain()) {
    observer.notice(
        tally.outcomes().played_out
            ? "the SPRT has stopped, since more games would only repeat these or their openings"
            : "the SPRT has stopped, since too many games are not played out");
  }
  if (const auto warning = evidence_warning(results)) observer.warning(*warning);
  return {json_text(match_json(results, tally, sprt)), match_text(results, tally, sprt)};
}

}  // namespace outback

#include "outback/selfplay/training/ladder_verdict.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/format.hpp"

namespace outback {
namespace {

// The chance of a false bound that round k may take, from 1. These sum to 5%.
double risk_of_round(std::int64_t round) {
  const auto k = static_cast<double>(round);
  return 0.05 * 10 / ((k + 9) * (k + 10));
}

double bernoulli_divergence(double seen, double truth) {
  const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  return term(seen, truth) + term(1 - seen, 1 - truth);
}

// How far towards `end`, 0 or 1, the true score may lie, but for this risk. By Chernoff's bound,
// which unlike a normal interval holds far out in the tails and for a handful of games.
double bound_towards(double end, const Rung& rung, double risk) {
  const double most = -std::log(risk) / static_cast<double>(rung.games);
  double inside = rung.score;
  for (int i = 0; i < 40; ++i) {
    const double middle = (inside + end) / 2;
    (bernoulli_divergence(rung.score, middle) <= most ? inside : end) = middle;
  }
  return inside;
}

// The mean, by games, of the rungs that have an interval and pass the test.
template <class Test>
std::optional<PastRung> pooled_rungs(std::span<const PastRung> rungs, Test test) {
  double count = 0;
  double scores = 0;
  double squared_errors = 0;
  for (const PastRung& rung : rungs) {
    if (!rung.error || !test(rung)) continue;
    count += rung.games;
    scores += rung.games * rung.score;
    squared_errors += std::pow(rung.games * *rung.error, 2);
  }
  if (count == 0) return std::nullopt;
  return PastRung{.score = scores / count, .error = std::sqrt(squared_errors) / count};
}

bool is_recent_rung(const PastRung& rung, double games) {
  return rung.trained_games > 0.75 * games;
}

}  // namespace

LadderRound judge_round(std::vector<Rung> rungs, double even, LadderHistory& history) {
  const auto incumbent = std::ranges::find(rungs, Rung::Kind::incumbent, &Rung::kind);
  const auto has_enough_games = [](const Rung& rung) { return rung.games >= games_for_promotion; };
  LadderRound round{.rungs = {},
                    .promoted = incumbent == rungs.end()
                                    ? std::ranges::any_of(rungs, has_enough_games)
                                    : has_enough_games(*incumbent) && incumbent->score >= even};
  std::erase_if(rungs, [](const Rung& rung) { return rung.games == 0; });
  if (rungs.empty()) return round;

  const double risk = risk_of_round(++history.rounds) / static_cast<double>(2 * rungs.size());
  for (const Rung& rung : rungs) {
    double expected = even;
    if (rung.kind == Rung::Kind::fixed) {
      double& reached = history.lower_bounds[rung.identity];
      expected = reached = std::max(reached, bound_towards(0, rung, risk));
    }
    if (bound_towards(1, rung, risk) >= expected) continue;
    round.promoted = false;
    round.warning = formatted(
        "the latest network is significantly weaker than an earlier one: {:.0f}% in {} games "
        "against {}, where at least {:.0f}% was expected",
        100 * rung.score, rung.games, rung.opponent, 100 * expected);
  }
  round.rungs = std::move(rungs);
  return round;
}

ScoreLead lead_over(const PastRung& rung, const PastRung& other) {
  ScoreLead difference{rung.score - other.score};
  if (rung.error && other.error) difference.error = std::hypot(*rung.error, *other.error);
  return difference;
}

std::optional<ScoreLead> gain_over_checkpoints(std::span<const PastRung> rungs, double games,
                                               double even) {
  // A run that has long since stopped learning still beats its first checkpoints.
  const auto recent = pooled_rungs(rungs, [&](const PastRung& rung) {
    return is_recent_rung(rung, games) && rung.opponent_games >= rung.trained_games / 4;
  });
  if (!recent) return std::nullopt;
  return ScoreLead{recent->score - even, recent->error};
}

std::optional<ScoreLead> gain_against_fixed(std::span<const PastRung> rungs, double games) {
  const auto recent =
      pooled_rungs(rungs, [&](const PastRung& rung) { return is_recent_rung(rung, games); });
  const auto earlier = pooled_rungs(rungs, [&](const PastRung& rung) {
    return rung.trained_games >= games / 4 && rung.trained_games <= games / 2;
  });
  if (!recent || !earlier) return std::nullopt;
  return lead_over(*recent, *earlier);
}

}  // namespace outback

#include "outback/selfplay/ratings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <span>
#include <utility>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "outback/selfplay/statistics.hpp"

namespace outback {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Relation = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

constexpr double elo_per_nat = 400 / std::numbers::ln10;

// All the games of one ordered pair.
struct Totals {
  double games = 0;
  double points = 0;
  double lowest = 1;  // of its groups' scores
  double highest = 0;
};
using Pairings = std::map<std::pair<int, int>, Totals>;

Relation closure(Relation reaches) {
  reaches.matrix().diagonal().setConstant(true);
  for (int via = 0; via < reaches.cols(); ++via) {
    for (int to = 0; to < reaches.cols(); ++to) {
      if (reaches(via, to)) reaches.col(to) = reaches.col(to) || reaches.col(via);
    }
  }
  return reaches;
}

// The likelihood has a maximum only if each of two opponents has taken points from the other,
// directly or through others.
void soften_sweeps(Pairings& pairings, int entrants, int teams) {
  Relation took_points = Relation::Constant(entrants, entrants, false);
  for (const auto& [pair, totals] : pairings) {
    took_points(pair.first, pair.second) |= totals.highest > 0;
    took_points(pair.second, pair.first) |= totals.lowest < 1;
  }
  const Relation reaches = closure(took_points);
  for (auto& [pair, totals] : pairings) {
    if (reaches(pair.first, pair.second) && reaches(pair.second, pair.first)) continue;
    totals.games += 1;
    totals.points += 1.0 / teams;
  }
}

void add_contrast(MatrixXd& matrix, int a, int b, double weight) {
  matrix(a, a) += weight;
  matrix(b, b) += weight;
  matrix(a, b) -= weight;
  matrix(b, a) -= weight;
}

class Fit {
 public:
  Fit(Pairings pairings, int entrants, int teams, int anchor)
      : pairings_(std::move(pairings)), teams_(teams), nats_(VectorXd::Zero(entrants)) {
    Relation met = Relation::Constant(entrants, entrants, false);
    for (const auto& [pair, totals] : pairings_) met(pair.first, pair.second) = true;
    const Relation joined = closure(met || met.transpose());
    for (int i = 0; i < entrants; ++i) {
      if (i != anchor && joined(anchor, i)) free_.push_back(i);
    }
    // Newton's method, with steps short enough that a lopsided result cannot throw it off.
    for (int i = 0; i < 500 && !free_.empty(); ++i) {
      const VectorXd step = information().ldlt().solve(gradient());
      const double longest = step.lpNorm<Eigen::Infinity>();
      nats_(free_) += step / std::max(longest, 1.0);
      if (longest < 1e-10) break;
    }
  }

  // The entrants that are joined to the anchor, without it.
  const std::vector<int>& free() const { return free_; }
  double elo(int entrant) const { return elo_per_nat * nats_[entrant]; }

  // The sandwich estimate of free()'s variances, in nats. The spread comes from the openings as
  // they fell, so it needs no model of draws, of the first move or of the luck that games share.
  VectorXd variances(std::span<const RatedGroup> by_opening, double openings) const {
    const auto entrants = nats_.size();
    MatrixXd spread = MatrixXd::Zero(entrants, entrants);
    VectorXd surprise = VectorXd::Zero(entrants);
    for (std::size_t i = 0; i < by_opening.size(); ++i) {
      const auto [opening, a, b, games, score] = by_opening[i];
      const double excess = games * (score - expected(a, b));
      surprise[a] += excess;
      surprise[b] -= excess;
      if (i + 1 < by_opening.size() && by_opening[i + 1].opening == opening) continue;
      spread.noalias() += surprise * surprise.transpose();
      surprise.setZero();
    }
    spread *= openings / (openings - 1);
    // Groups that all scored the same do not prove that none could differ: allow one game that
    // does.
    for (const auto& [pair, totals] : pairings_) {
      if (totals.lowest == totals.highest) add_contrast(spread, pair.first, pair.second, 1);
    }
    const auto solver = information().ldlt();
    const MatrixXd half = solver.solve(MatrixXd(spread(free_, free_)));
    return MatrixXd(solver.solve(MatrixXd(half.transpose()))).diagonal();
  }

 private:
  double expected(int a, int b) const { return score_at(elo(a) - elo(b), teams_); }

  VectorXd gradient() const {
    VectorXd slope = VectorXd::Zero(nats_.size());
    for (const auto& [pair, totals] : pairings_) {
      const double excess = totals.points - totals.games * expected(pair.first, pair.second);
      slope[pair.first] += excess;
      slope[pair.second] -= excess;
    }
    return slope(free_);
  }

  MatrixXd information() const {
    MatrixXd curvature = MatrixXd::Zero(nats_.size(), nats_.size());
    for (const auto& [pair, totals] : pairings_) {
      const double p = expected(pair.first, pair.second);
      add_contrast(curvature, pair.first, pair.second, totals.games * std::max(p * (1 - p), 1e-15));
    }
    return curvature(free_, free_);
  }

  Pairings pairings_;
  int teams_;
  VectorXd nats_;
  std::vector<int> free_;
};

}  // namespace

std::vector<Rating> rate(std::vector<RatedGroup> groups, int entrants, int teams, int anchor) {
  std::ranges::stable_sort(groups, {}, &RatedGroup::opening);
  Pairings pairings;
  std::vector<std::int64_t> openings(entrants);
  std::vector<std::int64_t> last_opening(entrants, -1);
  for (const auto [opening, a, b, games, score] : groups) {
    Totals& totals = pairings[{a, b}];
    totals = {totals.games + games, totals.points + games * score, std::min(totals.lowest, score),
              std::max(totals.highest, score)};
    for (const int entrant : {a, b}) {
      if (std::exchange(last_opening[entrant], opening) != opening) ++openings[entrant];
    }
  }
  soften_sweeps(pairings, entrants, teams);
  const Fit fit(std::move(pairings), entrants, teams, anchor);

  std::vector<Rating> ratings(entrants);
  ratings[anchor] = {0.0, 0.0};
  for (const int entrant : fit.free()) ratings[entrant].elo = fit.elo(entrant);
  const std::int64_t most_openings = std::ranges::max(openings);
  if (fit.free().empty() || most_openings < 2) return ratings;
  const VectorXd variances = fit.variances(groups, static_cast<double>(most_openings));
  for (int i = 0; i < variances.size(); ++i) {
    const std::int64_t count = std::min(openings[fit.free()[i]], openings[anchor]);
    if (count < 2) continue;
    ratings[fit.free()[i]].error =
        t_95(count - 1) * elo_per_nat * std::sqrt(std::max(variances[i], 0.0));
  }
  return ratings;
}

}  // namespace outback

#include "outback/selfplay/arena/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace outback {
namespace {

struct Point {
  double score;
  double probability;
};
using Distribution = std::vector<Point>;

struct Moments {
  double mean = 0;
  double variance = 0;
};

double total(const std::map<double, double>& groups) {
  double sum = 0;
  for (const auto& [score, count] : groups) sum += count;
  return sum;
}

Distribution distribution_of(const std::map<double, double>& groups) {
  const double sum = total(groups);
  Distribution points;
  for (const auto& [score, count] : groups) points.push_back({score, count / sum});
  return points;
}

Moments moments_of(const Distribution& points) {
  Moments moments;
  for (const auto [score, probability] : points) moments.mean += probability * score;
  for (const auto [score, probability] : points) {
    moments.variance += probability * (score - moments.mean) * (score - moments.mean);
  }
  return moments;
}

// The likeliest distribution under which f(score) has mean zero. By Lagrange's method it is
// p / (1 + x f), where x is the root of a decreasing function between two poles.
template <class Function>
std::optional<Distribution> likeliest_with(Distribution points, Function f) {
  double lowest = 0;
  double highest = 0;
  for (const Point point : points) {
    lowest = std::min(lowest, f(point.score));
    highest = std::max(highest, f(point.score));
  }
  if (lowest == 0 || highest == 0) return std::nullopt;
  double low = -1 / highest;
  double high = -1 / lowest;
  for (int i = 0; i < 60; ++i) {
    const double x = (low + high) / 2;
    double mean = 0;
    for (const auto [score, probability] : points)
      mean += probability * f(score) / (1 + x * f(score));
    (mean > 0 ? low : high) = x;
  }
  for (auto& [score, probability] : points) probability /= 1 + (low + high) / 2 * f(score);
  return points;
}

// The likeliest distribution whose mean is `t` standard deviations above `even`. That constraint
// is not linear, so it is linearised about the last estimate until the estimate settles.
std::optional<Distribution> likeliest_at_t(const Distribution& points, double even, double t) {
  Distribution uniform = points;
  for (Point& point : uniform) point.probability = 1 / static_cast<double>(points.size());
  std::optional<Distribution> fit = uniform;
  for (int i = 0; i < 10 && fit; ++i) {
    const auto [mean, variance] = moments_of(*fit);
    const double deviation = std::sqrt(variance);
    fit = likeliest_with(points, [&, mean = mean](double score) {
      const double z = (score - mean) / deviation;
      return score - even - t * deviation * (1 + z * z) / 2;
    });
  }
  return fit;
}

// The cluster-robust standard error of the mean score, widened so that 1.96 of them are a 95%
// interval even from a few clusters.
double standard_error_of(const Clusters& clusters, double mean) {
  const double count = clusters.effective();
  const double squares = clusters.squares_about(mean);
  // A few clusters easily miss a rare result, so allow for one more that is half a point off.
  const double variance = squares / clusters.nn / std::max(count - 1, 1.0) + 0.25 / (count * count);
  return std::sqrt(variance) * t_95(std::llround(count) - 1) / z_95;
}

// What a group is worth beside an independent one: the inverse of the design effect.
double worth_of_a_group(const Outcomes& outcomes) {
  if (!outcomes.clusters || !outcomes.clusters->repeat()) return 1;
  const Clusters& clusters = *outcomes.clusters;
  const auto [mean, variance] = moments_of(distribution_of(outcomes.groups));
  const double error = standard_error_of(clusters, mean);
  // The spread can show that a cluster's groups are nearly independent, but only if there is one.
  return std::clamp(variance / clusters.n / (error * error), clusters.effective() / clusters.n,
                    1.0);
}

}  // namespace

void Clusters::add(Cluster& cluster, double score) {
  const Cluster before = cluster;
  cluster = {before.groups + 1, before.score + score};
  n += 1;
  nn += cluster.groups * cluster.groups - before.groups * before.groups;
  ns += cluster.groups * cluster.score - before.groups * before.score;
  ss += cluster.score * cluster.score - before.score * before.score;
}

double t_95(std::int64_t degrees_of_freedom) {
  constexpr std::array<double, 5> first{12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees_of_freedom <= std::ssize(first)) {
    return first[std::max<std::int64_t>(degrees_of_freedom, 1) - 1];
  }
  // The Cornish-Fisher expansion, good to 0.002 from here on.
  const auto n = static_cast<double>(degrees_of_freedom);
  return z_95 + (2.37227 + (2.8225 + 2.5558 / n) / n) / n;
}

std::int64_t Outcomes::games() const { return std::llround(total(groups)) * group_size; }

Outcomes Outcomes::from_counts(std::span<const std::int64_t> counts) {
  const auto steps = static_cast<int>(counts.size()) - 1;
  Outcomes outcomes{.groups = {}, .group_size = steps / 2};
  for (int i = 0; i <= steps; ++i) {
    outcomes.groups[static_cast<double>(i) / steps] = static_cast<double>(counts[i]);
  }
  return outcomes;
}

std::optional<double> elo_of(double score, int teams) {
  if (score <= 0 || score >= 1) return std::nullopt;
  return 400 * std::log10((teams - 1) * score / (1 - score));
}

double score_at(double elo, int teams) { return 1 / (1 + (teams - 1) * std::pow(10, -elo / 400)); }

Estimate estimate(const Outcomes& outcomes) {
  const double groups = total(outcomes.groups);
  if (groups == 0) return {};
  const auto [unbounded_mean, variance] = moments_of(distribution_of(outcomes.groups));
  const double mean = std::clamp(unbounded_mean, 0.0, 1.0);  // less its luck, a score can be beyond
  Estimate result{};
  result.score = mean;
  if (outcomes.played_out) result.elo = elo_of(mean, outcomes.teams);
  if (!outcomes.support_intervals()) return result;
  const auto& clusters = outcomes.clusters;
  if (variance < 1e-20) {
    // Every group scored the same, which shows no spread but does not prove that there is none.
    // This is how far off the score could be if the other outcomes were missed by a 5% chance.
    const double independent = clusters ? clusters->effective() : groups;
    result.score_error = (1 - std::pow(0.05, 1 / independent)) * std::max(mean, 1 - mean);
  } else {
    const double standard_error = !clusters || clusters->are_plain()
                                      ? std::sqrt(variance / groups)
                                      : standard_error_of(*clusters, mean);
    // From very few clusters it could be wider than every possible score.
    result.score_error = std::min(z_95 * standard_error, std::max(mean, 1 - mean));
    const double z = (mean - 1.0 / outcomes.teams) / standard_error;
    result.los = std::erfc(-z / std::numbers::sqrt2) / 2;
  }
  const auto low = elo_of(mean - *result.score_error, outcomes.teams);
  const auto high = elo_of(mean + *result.score_error, outcomes.teams);
  if (low && high) result.elo_error = (*high - *low) / 2;
  return result;
}

std::optional<double> Sprt::llr(const Outcomes& outcomes) const {
  if (total(outcomes.groups) == 0) return 0;
  if (!outcomes.support_intervals()) return std::nullopt;
  // An outcome that was never seen is still possible.
  auto groups = outcomes.groups;
  const int steps = outcomes.teams * outcomes.group_size;
  for (int i = 0; i <= steps; ++i) {
    double& count = groups[static_cast<double>(i) / steps];
    if (count == 0) count = 0.001;
  }
  const Distribution seen = distribution_of(groups);

  const auto likeliest_at = [&](double elo) {
    if (model == Model::normalized) {
      const double t = elo * std::numbers::ln10 / 800 * std::sqrt(outcomes.group_size);
      return likeliest_at_t(seen, 1.0 / outcomes.teams, t);
    }
    const double mean = score_at(elo, outcomes.teams);
    return likeliest_with(seen, [&](double score) { return score - mean; });
  };
  const auto h0 = likeliest_at(elo0);
  const auto h1 = likeliest_at(elo1);
  if (!h0 || !h1) return std::nullopt;
  double sum = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    sum += seen[i].probability * std::log((*h1)[i].probability / (*h0)[i].probability);
  }
  if (!std::isfinite(sum)) return std::nullopt;
  return sum * total(groups) * worth_of_a_group(outcomes);
}

Sprt::Verdict Sprt::verdict(std::optional<double> llr) {
  if (!llr || std::abs(*llr) < bound) return Verdict::undecided;
  return *llr > 0 ? Verdict::h1 : Verdict::h0;
}

}  // namespace outback

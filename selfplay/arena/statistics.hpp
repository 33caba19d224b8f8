#pragma once

// Match statistics. An unknown figure is an empty optional, never a NaN.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>

namespace outback {

// 95% of a normal distribution lies within this many standard deviations.
inline constexpr double z_95 = 1.959963984540054;

// The same for Student's t.
double t_95(std::int64_t degrees_of_freedom);

// How far some groups are independent. Groups that share an opening, or that repeat each other,
// form a cluster, and only clusters are independent.
struct Clusters {
  // Groups that repeat support no interval unless they are worth this many independent ones.
  static constexpr double fewest = 10;
  // From this many independent groups on, their mean is taken to be normal.
  static constexpr double many = 50;

  // Sums over the clusters, where n is a cluster's groups and s is the sum of their scores.
  double n = 0;
  double nn = 0;
  double ns = 0;
  double ss = 0;
  // Groups that differ can still share games. This is what the games are worth, in groups.
  double most = std::numeric_limits<double>::infinity();

  struct Cluster {
    double groups = 0;
    double score = 0;
  };
  // Adds a group with this mean score to one of the clusters.
  void add(Cluster& cluster, double score);

  // The sum of the clusters' squared differences from what this mean score would give them.
  double squares_about(double mean) const {
    return std::max(ss - 2 * mean * ns + mean * mean * nn, 0.0);
  }
  // How many independent groups they are worth: Kish's effective sample size.
  double effective() const { return n > 0 ? std::min(n * n / nn, most) : 0; }
  bool repeat() const { return nn > n || most < n; }
  bool support_intervals() const { return !repeat() || effective() >= fewest; }
  bool are_plain() const { return !repeat() && n >= many; }
};

// One side's results against another, in groups of games that share an opening and deals. The
// games of a group are correlated, so groups are the unit that errors come from.
struct Outcomes {
  std::map<double, double> groups;  // how many had each mean score
  int group_size = 1;
  int teams = 2;                       // an even match scores 1 / teams
  std::optional<Clusters> clusters{};  // without them, the groups are taken to be independent
  bool played_out = true;  // if not, too much of the score comes from capped or forfeited games

  std::int64_t games() const;
  // Whether they can bear an interval or a verdict.
  bool support_intervals() const {
    return played_out && (!clusters || clusters->support_intervals());
  }

  // Counts of evenly spaced scores, worst first: three for games, five for pairs.
  static Outcomes from_counts(std::span<const std::int64_t> counts);
};

struct Estimate {
  std::optional<double> score{};
  std::optional<double> score_error{};  // errors are half the 95% interval
  std::optional<double> elo{};
  std::optional<double> elo_error{};
  std::optional<double> los{};  // the likelihood of superiority

  // The ends of the score's interval, from 0 to 1.
  std::optional<double> low() const { return end(-1); }
  std::optional<double> high() const { return end(1); }

 private:
  std::optional<double> end(int side) const {
    if (!score || !score_error) return std::nullopt;
    return std::clamp(*score + side * *score_error, 0.0, 1.0);
  }
};

// The errors and `los` are empty unless the outcomes support intervals.
Estimate estimate(const Outcomes& outcomes);

// 400 log10((teams - 1) score / (1 - score)), and its inverse.
std::optional<double> elo_of(double score, int teams);
double score_at(double elo, int teams);

// The generalised sequential probability ratio test of "the Elo is elo1" against "it is elo0",
// with both error rates at 5%.
struct Sprt {
  enum class Model : std::uint8_t { logistic, normalized };
  enum class Verdict : std::uint8_t { undecided, h0, h1 };

  static constexpr double bound = 2.9444389791664403;  // log(0.95 / 0.05)
  static constexpr double largest_elo = 1000;

  double elo0;
  double elo1;
  Model model = Model::logistic;

  // Empty where no distribution of scores fits one of the hypotheses, or the outcomes support no
  // intervals.
  std::optional<double> llr(const Outcomes& outcomes) const;
  static Verdict verdict(std::optional<double> llr);
};

}  // namespace outback

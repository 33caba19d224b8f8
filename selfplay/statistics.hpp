#pragma once

// Match statistics. An unknown figure is an empty optional, never a NaN.

#include <cstdint>
#include <map>
#include <optional>
#include <span>

namespace outback {

// 95% of a normal distribution lies within this many standard deviations.
inline constexpr double z_95 = 1.959963984540054;

// The same for Student's t.
double t_95(std::int64_t degrees_of_freedom);

// One side's results against another, in groups of games that share an opening and deals. The
// games of a group are correlated, so groups are the unit that errors come from.
struct Outcomes {
  std::map<double, double> groups;  // how many had each mean score
  int group_size = 1;
  int teams = 2;  // an even match scores 1 / teams

  std::int64_t games() const;

  // Counts of evenly spaced scores, worst first: three for games, five for pairs.
  static Outcomes from_counts(std::span<const std::int64_t> counts);
};

struct Estimate {
  std::optional<double> score;
  std::optional<double> score_error;  // errors are half the 95% interval
  std::optional<double> elo;
  std::optional<double> elo_error;
  std::optional<double> los;  // the likelihood of superiority
};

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

  // Empty where no distribution of scores fits one of the hypotheses.
  std::optional<double> llr(const Outcomes& outcomes) const;
  static Verdict verdict(std::optional<double> llr);
};

}  // namespace outback

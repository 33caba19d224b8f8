#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "outback/engine/game.hpp"
#include "outback/search/detail/proof.hpp"
#include "outback/search/settings.hpp"

namespace outback::detail {

// Shares simulations among the root's moves by Gumbel sequential halving (Danihelka et al., 2022).
// Moves are indices here. Without a budget, the halving repeats with twice as many each time.
//
// Paired simulations are raced instead. The nth of every move meets the same luck, which cancels
// only between equal counts. So the moves keep in step, and one that falls behind is out for good.
class Root {
 public:
  // Simulations of one move, handed to a thread together. A move's are numbered from 0.
  struct Run {
    int move = -1;
    std::int64_t first = 0;
    int count = 0;
  };

  // What a run found.
  struct Tally {
    int visits = 0;
    int weight = 0;  // what those visits count for in the total
    Values total{};
    Proof proof{};
    Values proven_values{};
  };

  struct Plan {
    Seat seat;
    Team team;
    int moves;
    std::optional<std::int64_t> sims;
    bool paired = false;
  };

  void start(const SearchSettings& settings, const Plan& plan, std::span<const float> logits,
             std::optional<Values> values, Rng& rng);

  // A thread stays with its previous move while that is due more, since its subtree is in cache.
  std::optional<Run> claim(int previous_move);
  void report(int move, const Tally& tally);

  Team team() const { return plan_.team; }
  int best() const;
  std::int64_t sims() const;
  std::int64_t visits(int move) const { return options_[move].visits; }
  // After this move, if it was tried.
  std::optional<Values> values(int move) const;
  // Of the position, under the improved policy.
  std::optional<Values> expected_values(std::span<const float> policy) const;
  std::optional<Values> evaluation() const { return evaluation_; }

  void priors(std::vector<float>& out) const;
  // softmax(base + the completed values), where `logits` holds the base on the way in.
  void improve(std::span<float> logits) const;
  float logit(int move) const { return options_[move].logit; }

 private:
  struct Option {
    float logit = 0;
    float lead = 0;  // noise, and the weighted logit
    std::int64_t started = 0;
    std::int64_t visits = 0;
    std::int64_t weight = 0;
    std::array<double, max_seats> total{};
    Proof proof{};
  };

  float mean(const Option& option) const;
  float value_scale() const;
  void begin_pass(std::int64_t sims);
  void begin_phase();
  void narrow_field();
  void rank(int count);

  SearchSettings settings_;
  Plan plan_{};
  std::optional<Values> evaluation_;
  std::vector<Option> options_;
  std::vector<int> order_;  // the first `alive_` are still in the running
  int alive_ = 0;
  bool won_ = false;
  std::int64_t started_ = 0;
  std::int64_t pass_end_ = 0;  // the value of started_ at which this pass is over
  std::int64_t target_ = 0;    // the visits that each move in the running is due
  std::int64_t trusted_ = 0;   // the highest target that was met
};

}  // namespace outback::detail

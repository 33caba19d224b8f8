#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "outback/nn/backend.hpp"
#include "outback/selfplay/game_data.hpp"
#include "outback/selfplay/training/counters.hpp"
#include "outback/selfplay/training/ladder.hpp"

namespace outback {

// Gathers what happened since the last line of metrics.jsonl. docs/formats.md lists the keys.
class Metrics {
 public:
  static constexpr int version = 1;

  // Drops any lines from after `resumed`, whose work a kill has lost, so that counters never fall.
  Metrics(std::filesystem::path path, const Counters& resumed);

  void add_game(const GameData& game, double thread_seconds);
  // Whether more games should be measured before they are trained on.
  bool wants_fresh() const;
  void add_fresh(const Measures& measures, int samples);
  void add_step(const Measures& measures, double sample_age, double learning_rate);
  void add_learning_time(double thread_seconds) { learning_seconds_ += thread_seconds; }
  void add_ladder(Ladder::Round round) { ladder_ = std::move(round); }
  void add_changes(std::vector<TrainSettings::Change> changes) { changes_ = std::move(changes); }

  double last_line_seconds() const { return last_.seconds; }
  bool has_news(const Counters& now) const { return now.games > last_.games || !changes_.empty(); }
  // `probe` is measured on a batch from the window.
  void write_line(const Counters& now, const std::optional<Measures>& probe, int threads);

 private:
  struct Mean {
    double sum = 0;
    double weight = 0;

    void add(double value, double its_weight = 1) {
      sum += value * its_weight;
      weight += its_weight;
    }
    std::optional<double> value() const {
      return weight > 0 ? std::optional(sum / weight) : std::nullopt;
    }
  };

  struct Means {
    Mean value_loss, policy_loss, fresh_value_loss, fresh_policy_loss;
    Mean gradient_norm, sample_age, learning_rate;
    Mean game_length, draws, sims, play_seconds;
    std::vector<Mean> wins;
  };

  std::filesystem::path path_;
  Counters last_;
  Means means_;
  double learning_seconds_ = 0;
  std::optional<Ladder::Round> ladder_;
  std::vector<TrainSettings::Change> changes_;
};

}  // namespace outback

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "outback/nn/backends/backend.hpp"
#include "outback/selfplay/games/game_data.hpp"
#include "outback/selfplay/training/counters.hpp"
#include "outback/selfplay/training/ladder_verdict.hpp"
#include "outback/selfplay/training/self_play/stream.hpp"
#include "outback/selfplay/training/settings.hpp"

namespace outback {

// Gathers what happened since the last line of metrics.jsonl. docs/formats.md lists the keys.
class Metrics {
 public:
  static constexpr int version = 1;

  // How the run is using the machine. The times are totals since it started or resumed.
  struct Usage {
    int threads = 1;  // on all ranks
    int batch = 0;
    int games_in_flight = 0;  // on each thread
    double cpu_seconds = 0;
    double serial_seconds = 0;    // of those
    double learning_seconds = 0;  // by the clock, over all threads
  };

  // Drops any lines from after `resumed`, whose work a kill has lost, so that counters never fall.
  Metrics(std::filesystem::path path, const Counters& resumed);

  void add_game(const GameData& game);
  // `lead` is the games that came in between the publishing of its weights and its own arrival.
  void add_play(const PlayedGame::Effort& effort, std::int64_t lead);
  // Whether more games should be measured before they are trained on.
  bool wants_fresh() const;
  void add_fresh(const Measures& measures, int samples);
  void add_step(const Measures& measures, double sample_age, double learning_rate);
  void add_ladder(LadderRound round) { ladder_ = std::move(round); }
  void add_changes(std::vector<TrainSettings::Change> changes) { changes_ = std::move(changes); }

  double last_line_seconds() const { return last_.seconds; }
  bool has_news(const Counters& now) const { return now.games > last_.games || !changes_.empty(); }
  // `probe` is measured on a batch from the window. Returns the line.
  std::string write_line(const Counters& now, const std::optional<Measures>& probe,
                         const Usage& usage);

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
    Mean game_length, draws, sims;
    Mean play_seconds, play_lead, leaves_in_batch;
    std::vector<Mean> wins;
    std::map<std::string, Mean> own_losses;
  };

  std::filesystem::path path_;
  Counters last_;
  double learning_seconds_ = 0;  // at the last line
  Means means_;
  std::optional<LadderRound> ladder_;
  std::vector<TrainSettings::Change> changes_;
};

}  // namespace outback

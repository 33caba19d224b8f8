#pragma once

#include <memory>
#include <mutex>

#include "outback/selfplay/training/metrics.hpp"
#include "outback/selfplay/training/replay_window.hpp"

namespace outback {

// The half of a run that turns games into weights. It goes by counters and never by the clock or
// by the total asked for, so the same games in the same order give the same weights.
class Learning {
 public:
  Learning(const Signature& signature, const TrainSettings& settings, std::string device);

  void start_from(const Tensors& weights);
  Tensors state() const { return learner_->state(); }
  void restore(const Tensors& state, const Counters& counters, double credit);
  // Samples that are due to be trained on.
  double credit() const { return credit_; }

  ReplayWindow& window() { return window_; }
  void add(GameData game, Counters& counters, Metrics& metrics);
  // Makes the steps that are due. The deadline leaves the rest due.
  void catch_up(Counters& counters, Metrics& metrics, const Deadline& deadline);

  const Measures& last_step() const { return last_step_; }
  std::optional<Measures> probe();

  // The weights that play. Any thread may ask for the network.
  const Model& model() const { return model_; }
  std::shared_ptr<const Network> network() const;

 private:
  std::int64_t window_size(std::int64_t samples) const;
  void publish(double share);

  const TrainSettings& settings_;
  std::string device_;
  std::unique_ptr<Learner> learner_;
  ReplayWindow window_;
  Samples batch_;
  double credit_ = 0;
  Measures last_step_;
  Model model_;
  mutable std::mutex network_mutex_;
  std::shared_ptr<const Network> network_;
};

}  // namespace outback

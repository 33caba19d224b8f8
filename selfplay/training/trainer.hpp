#pragma once

#include <memory>

#include "outback/engine/base/worker_pool.hpp"
#include "outback/selfplay/training/metrics.hpp"
#include "outback/selfplay/training/replay_window.hpp"
#include "outback/selfplay/training/self_play/stream.hpp"
#include "outback/selfplay/training/train.hpp"

namespace outback {

// The half of a run that turns games into weights. It goes by counters and never by the clock or
// by the total asked for, so the same games in the same order give the same weights.
class Trainer {
 public:
  // How far learning has got, besides the counters.
  struct Progress {
    double credit = 0;  // samples that are due to be trained on
    // Schedules go by these. A step with a scaled batch counts as that many.
    std::int64_t unscaled_steps = 0;
  };

  // The pool's owner makes all the calls.
  Trainer(const Signature& signature, const TrainSettings& settings, const TrainRequest& request,
          Model::Parent parent, WorkerPool& pool);

  // With a new optimiser.
  void start_from(const Tensors& weights);
  Tensors state() const { return learner_->state(); }
  void restore(const Tensors& state, const Counters& counters, Progress progress);
  Progress progress() const { return progress_; }

  // Chooses the batch for the threads of this rank, and any that play on all ranks.
  void scale_to(int own_threads, std::optional<int> playing_threads);
  int batch_size() const { return batch_scale_ * settings_.optimiser.batch; }

  // The game as this learner needs it, for the window and for the next two.
  std::shared_ptr<const GameData> prepare(std::shared_ptr<const GameData> game) const;
  ReplayWindow& window() { return window_; }
  // Measures the losses on a game that no step has seen.
  void note_fresh(std::shared_ptr<const GameData> game, Metrics& metrics);
  // Those are measured in batches, which this ends. So does a step.
  void measure_fresh(Metrics& metrics);
  void add(std::shared_ptr<const GameData> game, Counters& counters);
  // At least.
  std::int64_t samples_before_next_step() const;
  // Makes the steps that are due. The deadline leaves the rest due.
  void catch_up(Counters& counters, Metrics& metrics, const Deadline& deadline);

  const Measures& last_step() const { return last_step_; }
  std::optional<Measures> probe(int samples);  // on so many from the window
  // Whether the weights have grown so large that training cannot recover.
  bool has_diverged();
  // Throws if so. Weights must pass this before they are saved.
  void require_sound();

  // The weights that play. Any thread may read them.
  const Latest<PlayingWeights>& playing() const { return playing_; }
  // Keeps a checkpoint, for `seats.past_share` of the games to be played against.
  void remember(const Model& checkpoint);
  // Makes a model of those, as they and the counters are now. It may be called later, on any
  // thread.
  std::function<Model()> deferred_model() const;

 private:
  void make_learner();
  void step(Counters& counters, Metrics& metrics);
  std::int64_t window_size(std::int64_t samples) const;
  double inherited_samples() const;
  void publish();

  const TrainSettings& settings_;
  const OwnNetwork* own_network_;
  Learner::Options options_;
  std::unique_ptr<Learner> learner_;
  int batch_scale_ = 1;
  ReplayWindow window_;
  std::vector<SampleRef> batch_;
  std::vector<std::shared_ptr<const GameData>> fresh_games_;
  std::vector<SampleRef> fresh_samples_;  // theirs
  Progress progress_;
  Measures last_step_;
  Model header_;  // all of the model but its weights
  AverageWeights average_;
  std::shared_ptr<const PastNetworks> past_;
  Latest<PlayingWeights> playing_;
};

}  // namespace outback

#include "outback/selfplay/training/learning.hpp"

#include <algorithm>
#include <cmath>

namespace outback {

Learning::Learning(const Signature& signature, const TrainSettings& settings, std::string device)
    : settings_(settings),
      device_(std::move(device)),
      learner_(torch_backend().make_learner(signature, settings.network,
                                            hash_of(settings.seed, Stream::weights), device_)),
      model_{signature, settings.network, {}} {
  publish(0);
}

void Learning::start_from(const Tensors& weights) {
  learner_->set_weights(weights);
  publish(0);
}

void Learning::restore(const Tensors& state, const Counters& counters, double credit) {
  learner_->restore(state);
  credit_ = credit;
  model_.games = counters.games;
  model_.samples = counters.samples;
  publish(0);
}

void Learning::add(GameData game, Counters& counters, Metrics& metrics) {
  const int samples = game.samples.size();
  if (samples > 0 && metrics.wants_fresh())
    metrics.add_fresh(learner_->measure(game.samples), samples);
  model_.games = ++counters.games;
  model_.samples = counters.samples += samples;
  window_.add(std::move(game));
  window_.trim(window_size(counters.samples));
  if (counters.samples > settings_.replay.first_samples)
    credit_ += samples * settings_.replay.reuse;
}

// Targets lean on the values of the network that made them. While it is changing fast, old ones
// would hold it back.
std::int64_t Learning::window_size(std::int64_t samples) const {
  const auto& replay = settings_.replay;
  const auto grown = std::llround(replay.window_share * static_cast<double>(samples));
  return std::clamp<std::int64_t>(replay.first_samples + grown, settings_.optimiser.batch,
                                  replay.window);
}

void Learning::catch_up(Counters& counters, Metrics& metrics, const Deadline& deadline) {
  const auto& optimiser = settings_.optimiser;
  while (credit_ >= optimiser.batch && window_.size() > 0 && !deadline.passed()) {
    Rng rng(hash_of(settings_.seed, Stream::batch, counters.steps));
    const double age = window_.draw(optimiser.batch, rng, batch_);
    const StepSettings step = optimiser.at_step(counters.steps);
    last_step_ = learner_->step(batch_, step);
    metrics.add_step(last_step_, age, step.learning_rate);
    credit_ -= optimiser.batch;
    counters.trained += optimiser.batch;
    if (++counters.steps % optimiser.publish_steps != 0) continue;
    // Early on the average looks back only a tenth of the run, so as not to lag.
    const double horizon =
        std::min<double>(optimiser.average_steps, 0.1 * static_cast<double>(counters.steps));
    publish(std::min(1.0, optimiser.publish_steps / horizon));
  }
}

std::optional<Measures> Learning::probe() {
  if (window_.size() == 0) return std::nullopt;
  Rng rng(model_.games);
  window_.draw(2048, rng, batch_);
  return learner_->measure(batch_);
}

void Learning::publish(double share) {
  Tensors weights = learner_->average(share);
  if (!std::ranges::all_of(weights, [](const auto& named) { return named.second.is_finite(); })) {
    throw std::runtime_error("a weight is no longer finite: lower optimiser.learning_rate");
  }
  model_.weights = std::move(weights);
  auto network = make_network(model_, device_);
  const std::scoped_lock lock(network_mutex_);
  network_.swap(network);
}

std::shared_ptr<const Network> Learning::network() const {
  const std::scoped_lock lock(network_mutex_);
  return network_;
}

}  // namespace outback

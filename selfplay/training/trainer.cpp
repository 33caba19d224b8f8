#include "outback/selfplay/training/trainer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "outback/selfplay/training/own_network.hpp"

namespace outback {
namespace {

// In nats. An untrained network's loss is about 5, and one that has blown up has thousands.
bool is_sound(const Measures& losses) {
  const bool is_own = !losses.own_losses.empty();  // it may be on any scale
  return (is_own || losses.value_loss + losses.policy_loss < 50) &&
         std::isfinite(losses.gradient_norm);
}

[[noreturn]] void report_divergence(const Measures& step) {
  throw Divergence(
      std::string("the loss has exploded: repeat the command with a lower ") +
      (step.own_learning_rate ? "rate for its optimiser" : "--set optimiser.learning_rate"));
}

}  // namespace

Trainer::Trainer(const Signature& signature, const TrainSettings& settings,
                 const TrainRequest& request, Model::Parent parent, WorkerPool& pool)
    : settings_(settings),
      own_network_(request.network),
      options_{.seed = hash_of(settings.seed, Stream::weights),
               .device = request.device,
               .threads = pool.threads(),
               .parallel_for = pool.as_parallel_for(),
               .policy_in_trunk = settings.optimiser.policy_in_trunk},
      header_{signature, settings.network, {}} {
  header_.parent = std::move(parent);
  header_.best_response = !settings.seats.against.empty() && !request.data;
  make_learner();
  publish();
}

void Trainer::make_learner() {
  learner_ = own_network_ != nullptr
                 ? own_network_->make_learner(options_)
                 : outback::make_learner(header_.signature, header_.shape, options_);
}

void Trainer::start_from(const Tensors& weights) {
  make_learner();
  learner_->set_weights(weights);
  publish();
}

void Trainer::restore(const Tensors& state, const Counters& counters, Progress progress) {
  learner_->restore(state);
  progress_ = progress;
  header_.games = counters.games;
  header_.samples = counters.samples;
  publish();
}

// A default batch has work in it for eight to sixteen threads, and a larger one learns a little
// less from the same games. Beside self-play, learning is at most about a quarter of all the work.
void Trainer::scale_to(int own_threads, std::optional<int> playing_threads) {
  const int learning = playing_threads ? std::min(own_threads, *playing_threads / 4) : own_threads;
  const auto fitting = static_cast<int>(std::bit_floor(static_cast<unsigned>(learning / 8)));
  const int chosen = settings_.optimiser.batch_scale;
  batch_scale_ = chosen > 0 ? chosen : std::clamp(fitting, 1, 8);
}

// A fine-tuned network goes on from where its parent's schedules had got to. Starting them again,
// with a high rate on a small window, would undo much of what it knew.
double Trainer::inherited_samples() const {
  return settings_.optimiser.parent_share * static_cast<double>(header_.parent.samples);
}

std::shared_ptr<const GameData> Trainer::prepare(std::shared_ptr<const GameData> game) const {
  if (own_network_ == nullptr) return game;
  const auto copy = std::make_shared<GameData>(*game);
  own_network_->add_dense_samples(*copy);
  return copy;
}

void Trainer::note_fresh(std::shared_ptr<const GameData> game, Metrics& metrics) {
  if (!metrics.wants_fresh()) return;
  std::ranges::copy(refer_to_all(fresh_games_.emplace_back(std::move(game))->samples),
                    std::back_inserter(fresh_samples_));
  if (std::ssize(fresh_samples_) >= batch_size()) measure_fresh(metrics);
}

void Trainer::measure_fresh(Metrics& metrics) {
  if (!fresh_samples_.empty())
    metrics.add_fresh(learner_->measure(fresh_samples_), static_cast<int>(fresh_samples_.size()));
  fresh_samples_.clear();
  fresh_games_.clear();
}

void Trainer::add(std::shared_ptr<const GameData> game, Counters& counters) {
  const int samples = game->samples.size();
  const auto places = static_cast<double>(window_.add({counters.games, std::move(game)}));
  header_.games = ++counters.games;
  header_.samples = counters.samples += samples;
  window_.trim(window_size(counters.samples));
  if (counters.samples > settings_.replay.first_samples)
    progress_.credit += places * settings_.replay.reuse;
}

// Targets lean on the values of the network that made them. While it is changing fast, old ones
// would hold it back.
std::int64_t Trainer::window_size(std::int64_t samples) const {
  const auto& replay = settings_.replay;
  const auto grown =
      std::llround(replay.window_share * (static_cast<double>(samples) + inherited_samples()));
  return std::clamp<std::int64_t>(replay.first_samples + grown, settings_.optimiser.batch,
                                  replay.window);
}

std::int64_t Trainer::samples_before_next_step() const {
  return static_cast<std::int64_t>((batch_size() - progress_.credit) / settings_.replay.reuse);
}

void Trainer::catch_up(Counters& counters, Metrics& metrics, const Deadline& deadline) {
  while (progress_.credit >= batch_size() && window_.size() > 0 && !deadline.passed())
    step(counters, metrics);
}

void Trainer::step(Counters& counters, Metrics& metrics) {
  measure_fresh(metrics);
  const auto& optimiser = settings_.optimiser;
  const double inherited_steps = inherited_samples() * settings_.replay.reuse / optimiser.batch;
  const std::int64_t steps_before = progress_.unscaled_steps;
  const StepSettings step = optimiser.at_step(steps_before, inherited_steps, batch_scale_);
  const double age =
      window_.draw(batch_size(), hash_of(settings_.seed, Stream::batch, counters.steps), batch_,
                   options_.parallel_for);
  last_step_ = learner_->find_gradient(batch_, step.policy_weight);
  if (!is_sound(last_step_)) report_divergence(last_step_);

  // Before the update, so that only weights whose loss has been seen can reach a player.
  const std::int64_t steps = progress_.unscaled_steps += batch_scale_;
  if (steps / optimiser.publish_steps > steps_before / optimiser.publish_steps) {
    // Early on the average looks back only a tenth of the run, so as not to lag.
    const double horizon = std::min<double>(optimiser.average_steps,
                                            0.1 * (static_cast<double>(steps) + inherited_steps));
    learner_->move_average(
        std::min(1.0, std::max(optimiser.publish_steps, batch_scale_) / horizon));
    publish();
  }
  learner_->apply_gradient(step);

  metrics.add_step(last_step_, age, last_step_.own_learning_rate.value_or(step.learning_rate));
  progress_.credit -= batch_size();
  counters.trained += batch_size();
  ++counters.steps;
}

std::optional<Measures> Trainer::probe(int samples) {
  if (window_.size() == 0) return std::nullopt;
  window_.draw(samples, header_.games, batch_, options_.parallel_for);
  return learner_->measure(batch_);
}

bool Trainer::has_diverged() {
  const auto losses = probe(256);
  return losses && !is_sound(*losses);
}

void Trainer::require_sound() {
  if (has_diverged()) report_divergence(last_step_);
}

void Trainer::remember(const Model& checkpoint) {
  auto past = past_ ? std::make_shared<PastNetworks>(*past_) : std::make_shared<PastNetworks>();
  past->add(checkpoint.games, playing_network(own_network_, checkpoint, options_.device),
            settings_);
  past_ = std::move(past);
  publish();
}

void Trainer::publish() {
  average_ = learner_->average_weights();
  playing_.set(
      std::make_shared<PlayingWeights>(average_.network, header_.games, deferred_model(), past_));
}

std::function<Model()> Trainer::deferred_model() const {
  return [header = header_, tensors = average_.tensors] {
    Model model = header;
    model.weights = tensors();
    return model;
  };
}

}  // namespace outback

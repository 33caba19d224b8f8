#include "outback/selfplay/bench/benchmarks.hpp"

#include <bit>
#include <cmath>
#include <future>
#include <numeric>
#include <ranges>

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/worker_pool.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/selfplay/arena/game_runner.hpp"
#include "outback/selfplay/training/replay_window.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

namespace outback {
namespace {

// The total rate of all threads over one repeat.
double run_once(std::span<const Workload> by_thread, double seconds) {
  const auto started = Clock::now();
  std::vector<std::future<double>> rates;
  for (const Workload& workload : by_thread) {
    // The last runs on this thread.
    rates.push_back(std::async(
        &workload == &by_thread.back() ? std::launch::deferred : std::launch::async, [&] {
          std::int64_t done = 0;
          for (std::uint64_t unit = 0; unit == 0 || seconds_since(started) < seconds; ++unit) {
            throw_if_interrupted();
            done += workload(unit).count;
          }
          return static_cast<double>(done) / seconds_since(started);
        }));
  }
  double sum = 0;
  for (auto& rate : std::views::reverse(rates)) sum += rate.get();
  return sum;
}

// Counts the questions that pass through it, and keeps copies of the first few.
class WatchedNetwork final : public Network {
 public:
  explicit WatchedNetwork(std::shared_ptr<const Network> inner, std::size_t most_kept = 0)
      : Network(inner->traits), inner_(std::move(inner)), most_kept_(most_kept) {}

  void evaluate(std::span<Question* const> questions) const override {
    asked += std::ssize(questions);
    for (const Question* question : questions) {
      if (kept.size() < most_kept_) kept.push_back(*question);
    }
    inner_->evaluate(questions);
  }

  mutable std::atomic<std::int64_t> asked = 0;
  mutable std::vector<Question> kept;

 private:
  std::shared_ptr<const Network> inner_;
  std::size_t most_kept_;
};

// Of the positions, and not the answers, whose last bits can depend on the batch.
std::uint64_t digest_of(std::span<const Question> questions) {
  std::uint64_t hash = 0;
  for (const auto& [query, answer] : questions) {
    for (const Feature feature : query.features) hash = hash_of(hash, feature);
    for (const std::int32_t action : query.dense.actions) hash = hash_of(hash, action);
  }
  return hash;
}

}  // namespace

Bench::Bench(std::shared_ptr<const AnyGame> game, std::uint64_t seed, std::optional<Model> model,
             std::string device)
    : game_(std::move(game)),
      plan_{TrainSettings(game_->facts().training_defaults, game_->facts().hidden)},
      model_(std::move(model)),
      device_(std::move(device)) {
  plan_.settings.seed = static_cast<std::int64_t>(seed);
  if (model_) plan_.settings.network = model_->shape;
}

const Model& Bench::model() {
  if (!model_)
    model_ = untrained_model(game_->facts().signature, plan_.settings.network, plan_.settings.seed);
  return *model_;
}

const std::shared_ptr<const Network>& Bench::network() {
  if (!network_) network_ = make_network(model(), device_);
  return network_;
}

std::vector<Workload> Bench::workloads(const BenchRow& row, int threads) {
  if (row.learns) return {training(threads)};
  // A device that all threads share is measured once.
  if (row.name == "batches" && network()->traits.batcher != nullptr) threads = 1;
  std::vector<Workload> by_thread(threads);
  for (Workload& each : by_thread)
    each = row.name == "fed" ? match_positions(threads) : workload(row);
  return by_thread;
}

Workload Bench::workload(const BenchRow& row) {
  if (row.name == "batches") return full_batches();
  if (row.name == "fed") return match_positions(1);
  if (!row.part) return row.learns ? training(1) : self_play();
  const bool infers = row.part == Engine::evals || row.part == Engine::net_sims;
  return game_->workload(*row.part, infers ? network() : nullptr, plan_.settings.seed);
}

Workload Bench::moves_of(const BotConfig& bot) {
  const auto options = std::make_shared<PlayOptions>(
      PlayOptions{.seed = static_cast<std::uint64_t>(plan_.settings.seed)});
  return [options, runners = GameRunner::spares(*game_, *options),
          by_seat = std::vector(game_->facts().seats, &bot)](std::uint64_t unit) {
    const auto number = static_cast<std::int64_t>(unit);
    const auto game = GameRunner::game(runners, {by_seat, number, number});
    std::optional<GameRecord> played;
    for (Questions questions; !(played = game(questions)); questions.wait()) questions.submit();
    const GameRecord& record = *played;
    if (record.forfeiter >= 0)
      throw std::runtime_error("the bot forfeited: " + printable(record.reason));
    const std::int64_t moves = std::reduce(record.turns.begin(), record.turns.end());
    return Work{moves, hash_of(moves, record.sims[0], record.result[0] == 1)};
  };
}

Workload Bench::self_play() {
  return [players = spare_players(*game_, plan_),
          round = plan_.in_flight(*game_, network().get(), 1).games,
          network = network()](std::uint64_t unit) {
    Work work;
    for (const GameData& game :
         play_alone(players, network, static_cast<std::int64_t>(unit) * round, round)) {
      work.count += game.sims;
      work.signature = hash_of(work.signature, game.sims, game.record.moves.size());
    }
    return work;
  };
}

std::vector<Question> Bench::questions(std::size_t count) {
  const auto watched = std::make_shared<WatchedNetwork>(network(), count);
  const auto players = spare_players(*game_, plan_);
  for (std::int64_t number = 0; watched->kept.size() < count; ++number)
    play_alone(players, watched, number, 1);
  return std::move(watched->kept);
}

Workload Bench::full_batches() {
  const auto size = static_cast<std::size_t>(network()->traits.batch);
  return [stored = questions(std::max<std::size_t>(size, 1024)), size,
          network = network()](std::uint64_t /*unit*/) mutable {
    std::vector<Question*> all(stored.size());
    std::ranges::transform(stored, all.begin(), [](Question& each) { return &each; });
    for (std::size_t first = 0; first + size <= all.size(); first += size)
      network->evaluate(std::span(all).subspan(first, size));
    return Work{static_cast<std::int64_t>(all.size() / size * size),
                digest_of(std::span(stored).first(16))};
  };
}

// One of so many threads, in an endless match of the network at 32 simulations against itself.
Workload Bench::match_positions(int threads) {
  struct Match {
    std::shared_ptr<WatchedNetwork> network;
    BotConfig bot;
    PlayOptions options;
    Spares<GameRunner> runners;
    Flight flight;
    std::int64_t next = 0;

    Match(const AnyGame& game, std::shared_ptr<WatchedNetwork> watched, BotConfig config,
          int threads)
        : network(std::move(watched)),
          bot(std::move(config)),
          runners(GameRunner::spares(game, options)),
          flight(in_flight_for(game, std::array<const BotConfig*, 1>{&bot}, threads)) {}
  };
  // A batcher joins only the requests for one network, so all threads need the same.
  const bool is_shared = network()->traits.batcher != nullptr;
  const auto watched = is_shared ? nullptr : std::make_shared<WatchedNetwork>(network(), 16);
  const auto match = std::make_shared<Match>(
      *game_, watched, parse_bot(*game_, "net:sims=32", is_shared ? network() : watched, &model()),
      threads);
  match->options.seed = static_cast<std::uint64_t>(plan_.settings.seed);
  return [match, seats = game_->facts().seats](std::uint64_t /*unit*/) {
    Work work;
    for (int round = 0; round < 8; ++round) {
      for (; match->flight.has_room(); ++match->next) {
        const auto game = GameRunner::game(
            match->runners,
            {std::vector<const BotConfig*>(seats, &match->bot), match->next, match->next});
        match->flight.add([game](Questions& questions) { return game(questions).has_value(); });
      }
      const auto added = std::ssize(match->flight.advance().added());
      work.count += match->network ? match->network->asked.exchange(0) : added;
    }
    if (match->network) work.signature = digest_of(match->network->kept);
    return work;
  };
}

Workload Bench::training(int threads) {
  constexpr int window_size = 10'000;
  const auto window = std::make_shared<ReplayWindow>();
  const auto players = spare_players(*game_, plan_);
  for (std::int64_t number = 0; window->size() < window_size; ++number) {
    for (GameData& game : play_alone(players, network(), number, 1))
      window->add({number, std::make_shared<GameData>(std::move(game))});
    throw_if_interrupted();
  }
  const auto pool = std::make_shared<WorkerPool>(threads);
  pool->start();
  const std::shared_ptr learner =
      make_learner(game_->facts().signature, plan_.settings.network,
                   {.threads = threads, .parallel_for = pool->as_parallel_for()});
  learner->set_weights(model().weights);
  return [window, pool, learner, optimiser = plan_.settings.optimiser,
          batch = std::vector<SampleRef>()](std::uint64_t unit) mutable {
    window->draw(optimiser.batch, unit, batch, pool->as_parallel_for());
    const StepSettings step = optimiser.at_step(optimiser.warmup_steps);
    const Measures losses = learner->find_gradient(batch, step.policy_weight);
    learner->apply_gradient(step);
    return Work{optimiser.batch,
                std::bit_cast<std::uint32_t>(losses.value_loss + losses.policy_loss)};
  };
}

Rate measure(std::span<const Workload> by_thread, double seconds,
             const std::function<void(double done)>& progress) {
  // The first units warm the caches and give the signature.
  constexpr int signed_units = 4;
  std::uint64_t signature = 0;
  for (int unit = 0; unit < signed_units; ++unit) {
    signature = hash_of(signature, by_thread[0](unit).signature);
  }
  std::array<double, 10> rates{};
  constexpr auto repeats = static_cast<double>(rates.size());
  for (std::size_t i = 0; i < rates.size(); ++i) {
    rates[i] = run_once(by_thread, seconds / repeats);
    progress(static_cast<double>(i + 1) / repeats);
  }
  const double mean = std::reduce(rates.begin(), rates.end()) / repeats;
  double squares = 0;
  for (const double rate : rates) squares += (rate - mean) * (rate - mean);
  return {mean, t_95(rates.size() - 1) * std::sqrt(squares / (repeats - 1) / repeats), signature};
}

}  // namespace outback

#pragma once

// The rows of `outback bench`, which the micro-benchmarks share.

#include <array>
#include <functional>
#include <optional>

#include "outback/nn/models/model.hpp"
#include "outback/selfplay/games/any_game.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

namespace outback {

struct BenchRow {
  std::string_view name;
  std::string_view unit;
  std::optional<Engine> part;
  bool learns = false;  // all the threads share one learner, as in a run

  bool suits(const AnyGame::Facts& game) const {
    return (part != Engine::solver || game.can_solve()) && (part != Engine::plans || game.can_plan);
  }
};

inline constexpr std::array<BenchRow, 13> bench_rows{{
    {"playouts", "whole games", Engine::playouts},
    {"plies", "moves in those games", Engine::plies},
    {"movegen", "move lists", Engine::movegen},
    {"features", "move lists with features", Engine::features},
    {"evals", "those with inference too", Engine::evals},
    {"sims", "mcts simulations", Engine::sims},
    {"net-sims", "net simulations", Engine::net_sims},
    {"solver", "solver nodes", Engine::solver},
    {"plans", "plans, at width 100", Engine::plans},
    {"selfplay", "self-play simulations", {}},
    {"batches", "positions, in the batches that it likes", {}},
    {"fed", "positions that it is given in a match", {}},
    {"samples", "samples trained on", {}, true},
}};

inline constexpr BenchRow bot_row{"moves", "the bot's own moves", {}};

// Makes a game's workloads. Without a model, it uses the default shape with seeded weights.
class Bench {
 public:
  Bench(std::shared_ptr<const AnyGame> game, std::uint64_t seed, std::optional<Model> model = {},
        std::string device = "cpu");

  // These refer to this object, and to the bot, which plays whole games against itself.
  Workload workload(const BenchRow& row);
  std::vector<Workload> workloads(const BenchRow& row, int threads);
  Workload moves_of(const BotConfig& bot);
  const Model& model();
  // The first that the network is asked in self-play.
  std::vector<Question> questions(std::size_t count);

 private:
  const std::shared_ptr<const Network>& network();
  Workload self_play();
  Workload full_batches();
  Workload match_positions(int threads);
  Workload training(int threads);

  std::shared_ptr<const AnyGame> game_;
  SelfPlayPlan plan_;
  std::optional<Model> model_;
  std::string device_;
  std::shared_ptr<const Network> network_;
};

struct Rate {
  double per_second;
  double error;  // half the 95% interval, from the repeats
  std::uint64_t signature;
};

// Runs a workload on each thread, from its first unit, several times over.
Rate measure(std::span<const Workload> by_thread, double seconds,
             const std::function<void(double done)>& progress);

}  // namespace outback

// Google Benchmark: every row of `outback bench`, and comparisons that need one process.

#include <benchmark/benchmark.h>

#include "outback/engine/connect4/game.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/search/tree/tree_bot.hpp"
#include "outback/selfplay/bench/benchmarks.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/tools/game_entries.hpp"

namespace outback {
namespace {

void time_row(benchmark::State& state, const std::shared_ptr<const AnyGame>& game,
              const BenchRow& row) {
  Bench bench(game, 1);
  const Workload workload = bench.workload(row);
  std::uint64_t unit = 0;
  std::int64_t items = 0;
  while (state.KeepRunning()) items += workload(unit++).count;
  state.SetItemsProcessed(items);
}

// Inference alone, on `state.range(0)` positions at a time.
void time_inference(benchmark::State& state, const std::shared_ptr<const AnyGame>& game,
                    const std::string& architecture, bool libtorch) {
  TrainSettings settings(game->facts().training_defaults);
  if (architecture != "sparse") settings.network = {.architecture = architecture, .width = 256};
  const Model model = untrained_model(game->facts().signature, settings.network, 1);
  const auto network = libtorch ? torch_backend().make_network(model, "cpu") : make_network(model);

  constexpr std::size_t kept = 4096;
  std::vector<Question> stored = Bench(game, 1).questions(kept);
  std::vector<Question*> questions(kept);
  std::ranges::transform(stored, questions.begin(), [](Question& each) { return &each; });
  const auto size = static_cast<std::size_t>(state.range(0));
  for (std::size_t first = 0; state.KeepRunning(); first = (first + size) % kept) {
    network->evaluate(std::span(questions).subspan(first, size));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// One `net` tree on `state.range(0)` threads.
void time_shared_tree(benchmark::State& state, const std::shared_ptr<const AnyGame>& game) {
  BotConfig config{.kind = BotKind::net,
                   .search = network_search(game->facts().hidden),
                   .network = make_network(Bench(game, 1).model())};
  config.search.threads = static_cast<int>(state.range(0));
  const auto bot = game->bot(config);
  std::int64_t sims = 0;
  for (std::uint64_t seed = 0; state.KeepRunning(); ++seed) {
    sims += bot->analyse(*game->opening(seed), {.ms = 20, .analyse = true}).sims;
  }
  state.SetItemsProcessed(sims);
}

// The time for each tree level walked, as the tree outgrows the caches.
void connect4_tree_level(benchmark::State& state) {
  const Connect4 game{Spec(Connect4::name)};
  TreeBot bot(game, rollout_search(), RolloutEvaluator(game));
  Rng rng(1);
  std::int64_t sims = 0;
  while (state.KeepRunning()) {
    sims +=
        bot.decide(Episode(game, Connect4::start(rng)).view(), {.sims = state.range(0)}, rng).sims;
  }
  state.SetItemsProcessed(sims);
  state.counters["level"] = benchmark::Counter(
      static_cast<double>(bot.levels()), benchmark::Counter::kIsRate | benchmark::Counter::kInvert);
}

void register_all() {
  using benchmark::RegisterBenchmark;
  for (const GameEntry& entry : built_in_games()) {
    const auto game = make_game(built_in_games(), entry.name);
    const auto name = [&](std::string_view what) {
      return std::string(entry.name) + "/" + std::string(what);
    };
    for (const BenchRow& row : bench_rows) {
      if (row.suits(game->facts())) RegisterBenchmark(name(row.name), time_row, game, row);
    }
    RegisterBenchmark(name("inference/eigen"), time_inference, game, "sparse", false)->Arg(1);
    RegisterBenchmark(name("inference/libtorch"), time_inference, game, "sparse", true)->Arg(1);
    RegisterBenchmark(name("inference/residual"), time_inference, game, "residual", true)
        ->Arg(1)
        ->Arg(64);
    RegisterBenchmark(name("shared-tree"), time_shared_tree, game)->Arg(1)->Arg(2)->UseRealTime();
  }
  RegisterBenchmark("connect4/tree-level", connect4_tree_level)->Arg(10'000)->Arg(1'000'000);
}

}  // namespace
}  // namespace outback

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  outback::register_all();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

#include <algorithm>
#include <cmath>

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/vector_level.hpp"
#include "outback/selfplay/bench/baseline.hpp"
#include "outback/selfplay/bench/benchmarks.hpp"
#include "outback/selfplay/bots/bots.hpp"
#include "outback/selfplay/games/race_plan.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/version.hpp"

namespace outback::cli {
namespace {

struct Case {
  std::string game;
  const BenchRow* row;
  int threads;
};

std::vector<const BenchRow*> chosen_rows(const Arguments& arguments) {
  std::vector<const BenchRow*> rows;
  if (arguments.has("--bot")) rows.push_back(&bot_row);
  const bool all = !arguments.has("--what") && !arguments.has("--bot");
  std::vector<std::string_view> names;
  for (const BenchRow& row : bench_rows) {
    names.push_back(row.name);
    if (all) rows.push_back(&row);
  }
  for (const std::string& list : arguments.all("--what")) {
    for (const auto name : split(list, ',')) {
      const auto* row = std::ranges::find(bench_rows, lowercase(trim(name)), &BenchRow::name);
      if (row == bench_rows.end())
        refuse("unknown row {}: the rows are {}", quote(name), join(names, ", "));
      rows.push_back(row);
    }
  }
  return rows;
}

// A row that does not suit the game is left out, or refused if both were named.
std::vector<const BenchRow*> rows_for(const AnyGame::Facts& game, const Arguments& arguments) {
  std::vector<const BenchRow*> rows = chosen_rows(arguments);
  if (arguments.has("--what") && arguments.has("GAME")) {
    for (const BenchRow* row : rows) {
      if (row->part == Engine::solver) require_solvable(game);
      if (row->part == Engine::plans) require_plannable(game);
    }
  }
  std::erase_if(rows, [&](const BenchRow* row) { return !row->suits(game); });
  return rows;
}

// 1, 2, 4, ... and the most.
std::vector<int> thread_counts(int most) {
  std::vector<int> counts;
  for (int threads = 1; threads < most; threads *= 2) counts.push_back(threads);
  counts.push_back(most);
  return counts;
}

Json describe(const Case& which, const Rate& rate, const Baseline& baseline) {
  Json line{{"game", which.game},
            {"what", which.row->name},
            {"threads", which.threads},
            {"per_second", figure(rate.per_second)},
            {"per_second_error", figure(rate.error)},
            {"signature", formatted("{:08x}", rate.signature >> 32)},
            {"cpu", cpu_name()},
            {"isa", vector_level()},
            {"revision", revision()},
            {"version", bench_version}};
  if (baseline.empty()) return line;
  const auto found = baseline.find({which.game, std::string(which.row->name), which.threads});
  if (found == baseline.end()) {
    line["ratio"] = line["ratio_error"] = line["same_signature"] = nullptr;
    return line;
  }
  const EarlierRate& earlier = found->second;
  const double ratio = rate.per_second / earlier.per_second;
  line["ratio"] = figure(ratio);
  line["ratio_error"] =
      figure(ratio * std::hypot(rate.error / rate.per_second, earlier.error / earlier.per_second));
  line["same_signature"] = line["signature"] == earlier.signature;
  return line;
}

constexpr std::string_view row_layout = "{:10} {:9} {:>7} {:>10} {:>7}  {:9}  {}";

void print_row(const Case& which, const Rate& rate, const Json& line) {
  std::string last(which.row->unit);
  if (line.contains("ratio") && line["ratio_error"].is_number()) {
    last = formatted("{:24}  x{:.3f} ± {:.3f}{}", last, line["ratio"].get<double>(),
                     line["ratio_error"].get<double>(),
                     line["same_signature"] == true ? "" : ", with another signature");
  }
  print_text(formatted(row_layout, which.game, which.row->name, which.threads,
                       abbreviated(rate.per_second),
                       formatted("±{:.1f}%", 100 * rate.error / rate.per_second),
                       line["signature"].get<std::string>(), last));
}

int bench_main(const Arguments& arguments) {
  const double seconds = arguments.duration("--time").value_or(1);
  const Baseline baseline =
      arguments.has("--baseline") ? read_baseline(arguments.text("--baseline")) : Baseline();
  std::vector<std::string> specs = arguments.all("GAME");
  for (const auto* option : {"--model", "--bot"}) {
    if (specs.empty() && arguments.has(option)) refuse("{} needs a game", option);
  }
  if (specs.empty()) {
    for (const GameEntry& entry : arguments.games()) specs.emplace_back(entry.name);
  }

  std::map<std::string, Bench> benches;
  std::optional<BotConfig> bot;
  std::vector<Case> cases;
  for (const std::string& spec : specs) {
    const auto game = make_game(arguments.games(), spec);
    std::optional<Model> model;
    if (const auto path = arguments.find("--model")) {
      model = Model::load(find_model(*path), game->facts().signature);
    }
    if (const auto text = arguments.find("--bot"))
      bot = parse_bot(*game, *text, arguments.device());
    benches.try_emplace(game->facts().spec, game, arguments.seed(), model, arguments.device());
    for (const BenchRow* row : rows_for(game->facts(), arguments)) {
      if (row->learns && model && model->shape.is_module()) continue;  // only Python trains one
      const int each = row == &bot_row ? bot->search.threads : 1;
      for (const int threads : thread_counts(std::max(1, arguments.threads() / each))) {
        cases.push_back({game->facts().spec, row, threads});
      }
    }
  }

  if (!arguments.json()) {
    print_text(formatted("{}, {}, revision {}", cpu_name(), vector_level(), revision()));
    print_text(formatted(row_layout, "game", "what", "threads", "per second", "error", "signature",
                         "counting"));
  }
  Progress progress;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Case& which = cases[i];
    Bench& bench = benches.at(which.game);
    std::vector<Workload> by_thread(which.threads);
    if (which.row == &bot_row) {
      for (Workload& workload : by_thread) workload = bench.moves_of(*bot);
    } else {
      by_thread = bench.workloads(*which.row, which.threads);
    }
    const Rate rate = measure(by_thread, seconds, [&](double done) {
      progress.update((static_cast<double>(i) + done) / static_cast<double>(cases.size()),
                      [&] { return formatted("row {} of {}", i + 1, cases.size()); });
    });
    const Json line = describe(which, rate, baseline);
    arguments.json() ? print(line) : print_row(which, rate, line);
  }
  return exit_done;
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Measure throughput, from one thread up to --threads",
          "outback bench billabong --what playouts --time 2s",
          {{"GAME", "The game to measure (default: each)"},
           {"--time", "For each row (default: 1s)", "T"},
           {"--what",
            "Only these rows: playouts, plies, movegen, features, evals, sims, net-sims, solver, "
            "plans, selfplay, batches, fed, samples",
            "ROW", Need::any_number},
           {"--bot", "Time this bot's moves, in games against itself", "BOT"},
           {"--baseline", "Give each rate as a ratio to this earlier --json output", "FILE"},
           {"--model", "A model file or run folder (default: an untrained network)", "MODEL"},
           device_option},
          bench_main};
}

}  // namespace outback::cli

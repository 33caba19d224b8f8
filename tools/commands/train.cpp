#include "outback/selfplay/training/plan.hpp"
#include "outback/tools/commands/commands.hpp"
#include "outback/tools/output.hpp"
#include "outback/tools/progress.hpp"

namespace outback::cli {
namespace {

class Display final : public TrainObserver {
 public:
  void progress(const Status& status) override {
    progress_.update(status.done, [&] {
      return formatted("{} games, {} sims/s, loss {:.3f} value {:.2f} policy",
                       abbreviated(static_cast<double>(status.counters.games)),
                       abbreviated(status.sims_per_second), status.losses.value_loss,
                       status.losses.policy_loss);
    });
  }
  void notice(const std::string& text) override { cli::notice(text); }
  void warning(const std::string& text) override { warn(text); }

 private:
  Progress progress_;
};

TrainRequest read_request(const Arguments& arguments) {
  TrainRequest request{.folder = arguments.find("--out").value_or(""),
                       .seconds = arguments.duration("--time"),
                       .games = arguments.integer("--games", 0, most_games),
                       .config = arguments.find("--config"),
                       .assignments = arguments.all("--set"),
                       .from = arguments.find("--from"),
                       .data = arguments.find("--data"),
                       .device = arguments.device(),
                       .threads = arguments.threads(),
                       .crew = arguments.crew()};
  if (arguments.has("--seed"))
    request.assignments.push_back(formatted("seed={}", arguments.seed()));
  return request;
}

int train_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const TrainRequest request = read_request(arguments);
  if (arguments.has("--dry-run")) {
    const TrainPlan plan = check_training(*game, request);
    for (const std::string& warning : plan.warnings) warn(warning);
    const std::string config = plan.settings.toml(game->facts().spec);
    arguments.json() ? print({{"config", config}}) : print_text(config);
    return exit_done;
  }
  if (request.folder.empty()) refuse("say where the run goes, as in --out runs/first");
  if (!request.seconds && !request.games && !request.data) {
    refuse("say how long to train, as in --time 10m or --games 10000");
  }

  Display display;
  const Counters totals = train(*game, request, display);
  const std::string model = RunFolder{request.folder}.latest().string();
  if (arguments.json()) {
    print({{"games", totals.games},
           {"samples", totals.samples},
           {"seconds", figure(totals.seconds)},
           {"model", model}});
  } else {
    print_text(formatted("{} games and {} samples in {}. The model is {}",
                         with_commas(totals.games), with_commas(totals.samples),
                         duration_text(totals.seconds), printable(model)));
  }
  return exit_done;
}

}  // namespace

Command train_command() {
  return {"train",
          "Train a network by self-play; the same command resumes",
          "outback train billabong --out runs/first --time 10m --set search.sims=32",
          {game_option,
           {"--out", "The run's folder", "DIR"},
           {"--time", "Stop when the whole run has taken this long, as in 90s, 10m or 2h", "T"},
           {"--games", "Stop when the whole run has played this many", "N"},
           {"--config", "Settings in TOML, in the form that --dry-run prints", "FILE"},
           {"--set", "Override one setting", "KEY=VALUE", Need::repeatable},
           {"--dry-run", "Check the settings, print them, and stop"},
           {"--from", "Start a new run from this model file or run folder", "MODEL"},
           {"--data", "Learn from the shards in this folder, with no self-play", "DIR"},
           device_option},
          train_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

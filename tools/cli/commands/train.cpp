#include "outback/selfplay/training/plan.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/result.hpp"
#include "outback/tools/cli/settings_options.hpp"

namespace outback::cli {
namespace {

int train_main(const Arguments& arguments) {
  const auto game = arguments.game();
  TrainRequest request = read_train_request(arguments);
  if (arguments.has(correct_luck_option.name))
    request.assignments.emplace_back("ladder.correct_luck=true");
  if (arguments.has("--dry-run")) {
    const TrainPlan plan = check_training(*game, request);
    for (const std::string& warning : plan.warnings) warn(warning);
    const std::string config = plan.self_play.settings.toml(game->facts().spec, plan.parent.name);
    print_result(arguments, {json_text({{"config", config}}), config});
    return exit_done;
  }
  if (request.folder.empty()) refuse("say where the run goes, as in --out runs/first");
  if (!request.seconds && !request.games && !request.data) {
    refuse("say how long to train, as in --time 10m or --games 10000");
  }

  Console console;
  const Counters totals = train(*game, request, console);
  print_result(arguments, training_report(request, totals));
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
           config_option,
           set_option,
           {"--dry-run", "Check the settings, print them, and stop"},
           from_option,
           data_option,
           against_option,
           partner_option,
           {correct_luck_option.name,
            "In a game with deals, take their luck out of the ladder's scores"},
           device_option},
          train_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

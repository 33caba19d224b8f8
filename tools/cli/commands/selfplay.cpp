#include "outback/engine/base/display.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/self_play/dataset.hpp"
#include "outback/tools/cli/bot_options.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/result.hpp"
#include "outback/tools/cli/settings_options.hpp"

namespace outback::cli {
namespace {

int selfplay_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const DatasetRequest request{
      .folder = arguments.text("--out"),
      .games = arguments.integer("--games", 1, most_games).value_or(0),
      .partners = BotFactory(*game, bot_options(arguments)).partners(arguments.text("--bot")),
      .opening = arguments.find("--opening").value_or("random"),
      .config = arguments.find("--config"),
      .assignments = read_assignments(arguments),
      .threads = arguments.threads(),
      .coordinator = arguments.coordinator()};

  const auto began = Clock::now();
  Console console;
  const Dataset dataset = write_dataset(*game, request, console);

  print_result(arguments,
               {.json = json_text({{"games", dataset.games},
                                   {"samples", dataset.samples},
                                   {"seconds", figure(seconds_since(began))},
                                   {"files", dataset.files}}),
                .text = formatted("{} games and {} samples are in {}", with_commas(dataset.games),
                                  with_commas(dataset.samples),
                                  printable(RunFolder{request.folder}.data().string()))});
  return exit_done;
}

}  // namespace

Command selfplay_command() {
  return {"selfplay",
          "Write training data from a bot's games against itself; the same command resumes",
          "outback selfplay connect4 --bot mcts:sims=200 --games 1000 --out runs/data",
          {game_option,
           {"--bot", "Who plays every seat, or A+B for unlike partners", "BOT", Need::required},
           {"--games", "How many the folder should hold", "N", Need::required},
           {"--out", "The shards go in its data folder", "DIR", Need::required},
           opening_option,
           config_option,
           set_option,
           define_option,
           device_option},
          selfplay_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

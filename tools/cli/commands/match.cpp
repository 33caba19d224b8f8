#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/contest_options.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/result.hpp"

namespace outback::cli {
namespace {

int match_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const MatchRequest request{read_contest(arguments), arguments.text("A"), arguments.text("B"),
                             read_sprt(arguments)};
  std::atomic<bool> stop = false;
  Console console;
  print_result(arguments, play_match(*game, request, stop, console));
  return exit_done;
}

}  // namespace

Command match_command() {
  return {"match",
          "Play two bots against each other, on shared openings and deals",
          "outback match billabong alphabeta:depth=2 greedy --games 200",
          {game_option,
           {"A", "The bot whose results are given", "", Need::required},
           {"B", "Its opponent", "", Need::required},
           {"--games", "How many, or with --sprt the most (default: 120, or 1,200,000)", "N"},
           sprt_option,
           model_option,
           {"--out", "Record the games in this folder; the same command resumes", "DIR"},
           correct_luck_option,
           opening_option,
           log_option,
           define_option,
           device_option},
          match_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

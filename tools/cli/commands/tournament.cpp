#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/contest_options.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/cli/result.hpp"

namespace outback::cli {
namespace {

int tournament_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const TournamentRequest request{.contest = read_contest(arguments),
                                  .bots = arguments.all("BOT"),
                                  .entrants_file = arguments.find("--entrants"),
                                  .anchor = arguments.find("--anchor"),
                                  .gauntlet = arguments.find("--gauntlet"),
                                  .crossplay = arguments.find("--crossplay"),
                                  .csv = arguments.find("--csv")};
  std::atomic<bool> stop = false;
  Console console;
  print_result(arguments, play_tournament(*game, request, stop, console));
  return exit_done;
}

}  // namespace

Command tournament_command() {
  return {
      "tournament",
      "Rate bots in a round robin or a gauntlet; the same command resumes",
      "outback tournament billabong greedy alphabeta:depth=2 mcts:sims=100 --games 200 --out "
      "runs/cup",
      {game_option,
       {"BOT", "The entrants", "", Need::any_number},
       {"--entrants", "More entrants, in TOML: each [[entrant]] has a bot, and may have a name",
        "FILE"},
       {"--games", "For each pairing (default: 120)", "N"},
       {"--out", "Record the games in this folder", "DIR"},
       {"--gauntlet", "Play only this entrant's pairings", "NAME"},
       {"--anchor", "The entrant whose Elo is 0 (default: as last named, or the first)", "NAME"},
       {"--crossplay", "Play every partnership of the entrants against this team", "TEAM"},
       {"--csv", "Write the ratings and the crosstable to this file too", "FILE"},
       correct_luck_option,
       opening_option,
       log_option,
       define_option,
       device_option},
      tournament_main,
      Ranks::share_the_work};
}

}  // namespace outback::cli

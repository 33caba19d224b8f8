#include "outback/tools/commands/commands.hpp"
#include "outback/tools/entrants.hpp"
#include "outback/tools/output.hpp"
#include "outback/tools/progress.hpp"

namespace outback::cli {
namespace {

int run(const Arguments& arguments) {
  const auto game = arguments.game();
  Roster roster(*game, arguments);
  std::array entrants{roster.entrant(arguments.text("A")), roster.entrant(arguments.text("B"))};
  number_equal_labels(entrants);
  const Pairing pairing(*game, entrants[0], entrants[1]);
  const std::int64_t total =
      whole_groups(arguments.integer("--games", 1, most_games).value_or(100), pairing.group_size());
  Tally tally(pairing);
  Progress progress;
  std::int64_t next = 0;
  play_fixtures(
      *game, roster.play_options(),
      [&] { return next < total ? std::optional(Fixture{&pairing, next++}) : std::nullopt; },
      [&](const Fixture&, const GameRecord& record) {
        tally.add(record);
        progress.update(static_cast<double>(tally.games()) / static_cast<double>(total),
                        [&] { return progress.count_text(tally.games(), total); });
      });
  const Estimate result = estimate(tally.outcomes());
  print({{"games", tally.games()},
         {"wins", tally.wins},
         {"draws", tally.draws},
         {"losses", tally.losses},
         {"score", figure(result.score)},
         {"score_error", figure(result.score_error)},
         {"elo", figure(result.elo)},
         {"elo_error", figure(result.elo_error)},
         {"ms_per_move", {figure(tally.ms_per_move(0)), figure(tally.ms_per_move(1))}},
         {"forfeits", tally.forfeits}});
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
           {"--games", "How many, rounded up to whole rotations (default: 100)", "N"},
           opening_option,
           define_option,
           device_option},
          run};
}

}  // namespace outback::cli

#include <algorithm>

#include "outback/selfplay/record_file.hpp"
#include "outback/selfplay/tournament/manifest.hpp"
#include "outback/tools/commands/commands.hpp"
#include "outback/tools/contests.hpp"
#include "outback/tools/crossplay.hpp"
#include "outback/tools/field.hpp"
#include "outback/tools/standings.hpp"

namespace outback::cli {
namespace {

std::optional<int> named_entrant(const Arguments& arguments, std::string_view option,
                                 std::span<const Entrant> entrants) {
  const auto name = arguments.find(option);
  if (!name) return std::nullopt;
  const auto found = std::ranges::find(entrants, *name, &Entrant::label);
  if (found != entrants.end()) return found - entrants.begin();
  std::vector<std::string> labels;
  for (const Entrant& entrant : entrants) labels.push_back(quote(entrant.label));
  refuse("{} names {}, which is not an entrant: they are {}", option, quote(*name),
         join(labels, ", "));
}

// With more than two teams one side is alone, so each pair plays both ways round.
void schedule_pair(Results& results, int a, int b, std::int64_t games, ContestRunner& runner) {
  const bool both_ways = results.game().facts().teams > 2;
  if (results.find(a, b) == nullptr && results.find(b, a) != nullptr) std::swap(a, b);
  runner.schedule(results.series(a, b), games);
  if (both_ways) runner.schedule(results.series(b, a), games);
}

void require_writable(const std::filesystem::path& csv, const std::filesystem::path& out) {
  namespace fs = std::filesystem;
  const fs::path path = fs::weakly_canonical(fs::absolute(csv));
  const fs::path folder =
      fs::weakly_canonical(fs::absolute(out) / RecordReader::file_name).parent_path();
  if (fs::is_directory(path) ||
      (path.parent_path() != folder && !fs::is_directory(path.parent_path()))) {
    refuse("--csv needs a file in a folder that exists, not {}", quote(csv.string()));
  }
  if (path == folder / RecordReader::file_name || path == folder / Manifest::file_name) {
    refuse("--csv would write over the tournament's own {}", path.filename().string());
  }
}

int tournament_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const auto games = arguments.integer("--games", 1, most_games).value_or(default_games);
  const auto csv = arguments.find("--csv");
  if (csv) require_writable(*csv, arguments.find("--out").value_or("."));
  Roster roster(*game, arguments);
  std::vector<Entrant> entrants = read_field(roster, arguments);
  std::optional<Crossplay> crossplay;
  if (const auto team = arguments.find("--crossplay")) {
    if (arguments.has("--gauntlet"))
      refuse("--crossplay is a gauntlet of its own: leave out --gauntlet");
    entrants = crossplay.emplace(*game, std::move(entrants)).entrants(roster.entrant(*team));
  }
  if (entrants.size() < 2)
    refuse("a tournament needs two entrants or more: list bots, or give --entrants");
  const int anchor = named_entrant(arguments, "--anchor", entrants).value_or(0);
  const auto gauntlet = named_entrant(arguments, "--gauntlet", entrants);

  Results results(*game, std::move(entrants), true);
  ContestRunner runner(arguments, results, roster.play_options());
  for (int b = 1; b < std::ssize(results.entrants()); ++b) {
    if (crossplay) runner.schedule(results.series(b, 0), games);
    for (int a = 0; a < b && !crossplay; ++a) {
      if (!gauntlet || a == gauntlet || b == gauntlet) schedule_pair(results, a, b, games, runner);
    }
  }
  runner.play([&] { return "\n" + Standings(results, anchor).table(); });

  const Standings standings(results, anchor);
  if (arguments.json()) {
    Json object = standings.json();
    if (crossplay) object["crossplay"] = crossplay->json(results);
    print(object);
  } else {
    print_text(standings.table() + "\n" +
               (crossplay ? crossplay->table(results) : standings.crosstable()));
  }
  if (csv) write_file(*csv, standings.csv());
  return exit_done;
}

}  // namespace

Command tournament_command() {
  return {"tournament",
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
           {"--anchor", "The entrant whose Elo is 0 (default: the first)", "NAME"},
           {"--crossplay", "Play every partnership of the entrants against this team", "TEAM"},
           {"--csv", "Write the ratings and the crosstable to this file too", "FILE"},
           opening_option,
           log_option,
           define_option,
           device_option},
          tournament_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

#include "outback/selfplay/arena/match_report.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/contest_options.hpp"
#include "outback/tools/cli/output.hpp"

namespace outback::cli {
namespace {

int elo_main(const Arguments& arguments) {
  const std::string text = arguments.text("--counts");
  std::vector<std::int64_t> counts;
  for (const auto count : split(text, ',')) {
    counts.push_back(parse_integer("each of --counts", trim(count), 0, most_games));
  }
  if (counts.size() != 3 && counts.size() != 5) {
    refuse(
        "--counts takes three numbers (losses, draws, wins) or five (pairs of games, from two "
        "losses to two wins), not {}",
        counts.size());
  }
  const Outcomes outcomes = Outcomes::from_counts(counts);
  const auto sprt = read_sprt(arguments);
  if (arguments.json()) {
    Json object{{"games", outcomes.games()}};
    add_statistics(outcomes, sprt, object);
    print(object);
  } else {
    auto rows = statistics_rows(outcomes, sprt);
    rows.insert(rows.begin(), {"games", with_commas(outcomes.games())});
    print_text(table_text(rows, "l"));
  }
  return exit_done;
}

}  // namespace

Command elo_command() {
  return {"elo",
          "Work out Elo, its interval and an SPRT from counts of results",
          "outback elo --counts 34,54,63,64,75 --sprt 0,10",
          {{"--counts", "Worst first: three counts of games, or five of pairs", "N,N,N[,N,N]",
            Need::required},
           sprt_option,
           model_option},
          elo_main};
}

}  // namespace outback::cli

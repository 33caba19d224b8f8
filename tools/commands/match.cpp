#include "outback/tools/commands/commands.hpp"
#include "outback/tools/contests.hpp"
#include "outback/tools/entrants.hpp"

namespace outback::cli {
namespace {

void print_json(const Tally& tally, const std::optional<Sprt>& sprt) {
  Json object{{"games", tally.games()},
              {"wins", tally.wins},
              {"draws", tally.draws},
              {"losses", tally.losses}};
  add_statistics(tally.outcomes(), sprt, object);
  object["ms_per_move"] = {figure(tally.ms_per_move(0)), figure(tally.ms_per_move(1))};
  object["forfeits"] = tally.forfeits;
  print(object);
}

void print_words(const Tally& tally, const std::optional<Sprt>& sprt) {
  auto rows = statistics_rows(tally.outcomes(), sprt);
  rows.insert(rows.begin(),
              {"games", formatted("{}: {} won, {} drawn, {} lost", with_commas(tally.games()),
                                  with_commas(tally.wins), with_commas(tally.draws),
                                  with_commas(tally.losses))});
  rows.push_back({"ms for each move", or_dash(tally.ms_per_move(0), "{:.3f}") + " against " +
                                          or_dash(tally.ms_per_move(1), "{:.3f}")});
  if (const auto [own, other] = tally.forfeits; own + other > 0) {
    rows.push_back({"forfeits", formatted("{} against {}", own, other)});
  }
  for (auto& row : rows) row[0].insert(0, "  ");
  print_text(formatted("{} against {}\n{}", printable(tally.pairing().a->label),
                       printable(tally.pairing().b->label), table_text(rows, "l")));
}

int match_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const auto sprt = read_sprt(arguments);
  const auto games =
      arguments.integer("--games", 1, most_games).value_or((sprt ? 10'000 : 1) * default_games);
  Roster roster(*game, arguments);
  std::vector entrants{roster.entrant(arguments.text("A")), roster.entrant(arguments.text("B"))};
  number_equal_labels(entrants);
  Results results(*game, std::move(entrants), false);
  ContestRunner runner(arguments, results, roster.play_options());
  if (game->facts().teams == 2 && results.find(1, 0) != nullptr && results.find(0, 1) == nullptr) {
    refuse("{} holds this match with the bots the other way round: swap them to resume it",
           quote(arguments.text("--out")));
  }
  const Series& series = results.series(0, 1);
  const Tally& tally = series.tally();
  runner.schedule(series, games);

  std::function<bool()> is_settled;
  if (sprt) {
    is_settled = [&] {
      return tally.games() == tally.outcomes().games() &&
             Sprt::verdict(sprt->llr(tally.outcomes())) != Sprt::Verdict::undecided;
    };
  }
  runner.play(
      [&] {
        return ", " + score_text(estimate(tally.outcomes())) +
               (sprt ? ", LLR " + or_dash(sprt->llr(tally.outcomes()), "{:.2f}") : "");
      },
      is_settled);
  (arguments.json() ? print_json : print_words)(tally, sprt);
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
           opening_option,
           log_option,
           define_option,
           device_option},
          match_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli

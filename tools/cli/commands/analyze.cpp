#include <algorithm>
#include <future>

#include "outback/selfplay/games/describe.hpp"
#include "outback/tools/cli/bot_options.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/positions.hpp"
#include "outback/tools/cli/progress.hpp"

namespace outback::cli {
namespace {

Analysis think(AnyBot& bot, const AnyEpisode& episode, Budget budget) {
  std::atomic<std::int64_t> sims_so_far = 0;
  budget.analyse = true;
  budget.sims_so_far = &sims_so_far;
  Progress progress;
  auto analysis = std::async(std::launch::async, [&] { return bot.analyse(episode, budget); });
  while (analysis.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    const auto sims = static_cast<double>(sims_so_far.load());
    const double done = std::max(budget.sims ? sims / static_cast<double>(*budget.sims + 1) : 0,
                                 budget.ms ? 1000 * progress.seconds() / *budget.ms : 0);
    progress.update(done, [&] {
      return formatted("{} searched, {} a second", abbreviated(sims),
                       abbreviated(sims / progress.seconds()));
    });
  }
  return analysis.get();
}

void print_table(const Analysis& analysis, double seconds) {
  constexpr std::size_t most_rows = 10;
  constexpr std::size_t longest_line = 4;
  std::vector<std::vector<std::string>> rows{{"move", "visits", "value", "prior", "then"}};
  for (const auto& candidate : analysis.candidates.get()) {
    if (rows.size() > most_rows) break;
    const auto line = std::span(candidate.line).subspan(candidate.line.empty() ? 0 : 1);
    rows.push_back(
        {candidate.move, with_commas(candidate.visits),
         candidate.proven ? proof_text(*candidate.proven) : or_dash(candidate.value, "{:+.3f}"),
         formatted("{:.1f}%", 100 * candidate.prior),
         join(line.first(std::min(line.size(), longest_line)), "; ")});
  }
  const std::string verdict = analysis.proven ? "a proven " + proof_text(*analysis.proven)
                                              : "value " + or_dash(analysis.value, "{:+.3f}");
  print_text(formatted("{}\n{} for the mover, from {} simulations in {:.3f} s\n\n{}", analysis.move,
                       verdict, with_commas(analysis.sims), seconds, table_text(rows, "lrrrl")));
}

int analyze_main(const Arguments& arguments) {
  std::map<std::string, BotConfig> bots;  // by game, since a position can set the players
  return for_each_position(arguments, [&](const AnyGame& game, const AnyEpisode& episode) {
    const std::string& spec = game.facts().spec;
    if (!bots.contains(spec)) {
      bots[spec] =
          BotFactory(game, bot_options(arguments)).bot(arguments.find("--bot").value_or("mcts"));
    }
    const auto bot = game.bot(bots[spec]);
    bot->new_game({episode.turn(), hash_of(arguments.seed(), Stream::bot) & most_bot_seed});
    const auto started = Clock::now();
    const Analysis analysis = think(*bot, episode, bots[spec].budget);
    const double seconds = seconds_since(started);
    arguments.json() ? print(analysis_json(analysis, seconds)) : print_table(analysis, seconds);
  });
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "Show a bot's choice of move, and its reasons",
          "outback analyze connect4 --position 4453 --bot mcts:sims=100000",
          {game_option,
           position_option,
           move_option,
           {"--bot", "Who chooses (default: mcts)", "BOT"},
           define_option,
           device_option},
          analyze_main};
}

}  // namespace outback::cli

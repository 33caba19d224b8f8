#include <algorithm>

#include "outback/selfplay/arena/entrants.hpp"
#include "outback/selfplay/arena/luck.hpp"
#include "outback/selfplay/arena/tuner.hpp"
#include "outback/tools/cli/bot_options.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/progress.hpp"

namespace outback::cli {
namespace {

std::vector<TunedKey> read_tuned_keys(const Arguments& arguments, const BotConfig& bot) {
  std::vector<TunedKey> keys;
  for (const std::string& text : arguments.all("--key")) {
    const TunedKey tuned =
        in_context("--key " + quote(text), [&] { return TunedKey::parse(text, bot); });
    if (std::ranges::count(keys, tuned.name, &TunedKey::name) > 0)
      refuse("--key names {} twice", tuned.name);
    keys.push_back(tuned);
  }
  if (keys.empty()) refuse("name a key to tune, as in --key c");
  return keys;
}

int tune_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const auto games = arguments.integer("--games", 2, 1'000'000'000).value_or(10'000);
  BotFactory factory(*game, bot_options(arguments));
  const Entrant entrant = make_entrant(factory, arguments.text("BOT"));
  if (entrant.partners.size() > 1) refuse("tune one bot, not a team of two");
  const BotConfig& bot = entrant.partners[0];
  std::vector<TunedKey> keys = read_tuned_keys(arguments, bot);

  std::int64_t played = 0;
  int status = exit_done;
  try {
    const PlayOptions options{
        .openings = Openings(*game, arguments.find("--opening").value_or("random")),
        .seed = arguments.seed(),
        .threads = factory.game_threads(),
        .scoring = scoring_for(*game, arguments.has(correct_luck_option.name))};
    Progress progress;
    tune(*game, bot, keys, games, options,
         [&](std::int64_t so_far, std::span<const TunedKey> best) {
           keys.assign(best.begin(), best.end());
           played = so_far;
           progress.update(static_cast<double>(played) / static_cast<double>(games), [&] {
             return count_text(played, games, 0, progress.seconds()) + ", " +
                    printable(tuned_text(bot, keys));
           });
         });
  } catch (const Interrupted&) {
    status = exit_interrupted;  // the values so far are a start for another run
  }

  const std::string tuned = tuned_text(bot, keys);
  Json listed = Json::array();
  std::vector<std::vector<std::string>> rows{{"key", "start", "step", "tuned"}};
  for (const TunedKey& each : keys) {
    const std::string& name = each.name;
    const double value = each.allowed(each.value);
    listed.push_back(
        {{"name", name}, {"start", each.start}, {"step", each.step}, {"value", value}});
    rows.push_back({name, formatted("{:.4g}", each.start), formatted("{:.4g}", each.step),
                    formatted("{:.4g}", value)});
  }
  if (arguments.json()) {
    print({{"bot", tuned}, {"games", played}, {"keys", listed}});
  } else {
    print_text(formatted(
        "{}\nAfter {} games: {}\nTo see if it is stronger, play a match with another --seed.",
        table_text(rows, "l"), with_commas(played), printable(tuned)));
  }
  return status;
}

}  // namespace

Command tune_command() {
  return {
      "tune",
      "Find better values for a bot's search keys, in games against itself",
      "outback tune connect4 net:sims=50 --key c --key untried_bonus=0.1 --games 2000",
      {game_option,
       {"BOT", "An mcts or a net, with the values to start from", "", Need::required},
       {"--key", "A key to tune, and how far each side of its value to try (default: a quarter)",
        "NAME[=STEP]", Need::repeatable},
       {"--games", "How many (default: 10,000)", "N"},
       correct_luck_option,
       opening_option,
       device_option},
      tune_main};
}

}  // namespace outback::cli

#include <algorithm>

#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"

namespace outback::cli {
namespace {

template <class Entry>
void list(std::string_view kind, std::string_view heading, std::span<const Entry> entries,
          bool json) {
  if (!json) print_text(heading);
  for (const Entry& entry : entries) {
    Json keys = Json::array();
    std::vector<std::vector<std::string>> rows;
    for (const auto& [name, fallback, help] : entry.keys) {
      keys.push_back({{"name", name},
                      {"default", fallback.empty() ? Json() : Json(fallback)},
                      {"help", help}});
      const std::string shown = formatted("{}{}{}", name, fallback.empty() ? "" : "=", fallback);
      rows.push_back({formatted("      {:16}", shown), std::string(help)});
    }
    if (json) {
      print({{"kind", kind}, {"name", entry.name}, {"summary", entry.summary}, {"keys", keys}});
    } else {
      print_text(formatted("  {}: {}\n{}", entry.name, entry.summary, table_text(rows, "l")));
    }
  }
}

// The keys in which `net` departs from the listed defaults, in a game that has its own.
void list_tuned_keys(const Arguments& arguments, const GameEntry& entry) {
  const auto game = make_game(arguments.games(), entry.name);
  std::vector<std::string> words;
  SearchSettings tuned = game->facts().sparse_search;
  SearchSettings usual = network_search(false);
  const auto defaults = bot_settings(usual);
  for (const Setting& each : bot_settings(tuned)) {
    if (each.value() != find_setting(defaults, each.key).value())
      words.push_back(formatted("{}={}", each.key, each.text()));
  }
  if (!words.empty()) print_text(formatted("  in {}, net has {}", entry.name, join(words, ",")));
}

int list_main(const Arguments& arguments) {
  list("game", "Games, written NAME or NAME:key=value,key=value", arguments.games(),
       arguments.json());
  std::vector bots(bot_entries().begin(), bot_entries().end());
  for (const GameEntry& game : arguments.games()) {
    for (const BotEntry& bot : game.own_bots) {
      if (std::ranges::count(bots, bot.name, &BotEntry::name) == 0) bots.push_back(bot);
    }
  }
  list<BotEntry>("bot", "\nBots, written the same way", bots, arguments.json());
  for (const GameEntry& game : arguments.games()) {
    if (!arguments.json()) list_tuned_keys(arguments, game);
  }
  return exit_done;
}

}  // namespace

Command list_command() {
  return {"list",
          "List the games and bots, with their keys and defaults",
          "outback list",
          {},
          list_main};
}

}  // namespace outback::cli

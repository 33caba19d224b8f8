#include "outback/selfplay/bots/bot_factory.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

Aliases parse_aliases(std::span<const std::string> definitions, std::span<const GameEntry> games) {
  Aliases aliases;
  for (const std::string& definition : definitions) {
    in_context("--define " + quote(definition), [&] {
      const auto equals = definition.find('=');
      const std::string name(trim(definition.substr(0, equals)));
      if (equals == std::string::npos || name.empty() ||
          name.find_first_of(":,+\"") != std::string::npos) {
        refuse("write NAME=BOT, as in me=net:path=runs/first");
      }
      const auto is_among = [&](std::span<const BotEntry> bots) {
        return std::ranges::count(bots, lowercase(name), &BotEntry::name) > 0;
      };
      if (is_among(bot_entries()) || std::ranges::any_of(games, is_among, &GameEntry::own_bots)) {
        refuse("{} is already a bot: choose another name", name);
      }
      Spec spec(definition.substr(equals + 1));
      if (!spec.find("name")) spec.set("name", name);
      if (!aliases.emplace(lowercase(name), spec.text()).second) refuse("it is defined twice");
    });
  }
  return aliases;
}

std::string BotFactory::resolve(std::string_view text) const {
  const auto alias = options_.aliases.find(lowercase(trim(text)));
  return alias == options_.aliases.end() ? std::string(text) : alias->second;
}

BotConfig BotFactory::bot(std::string_view text) {
  const auto hosted = options_.host_bots.find(trim(text));
  BotConfig config =
      hosted != options_.host_bots.end()
          ? hosted->second(game_)
          : parse_bot(game_, {resolve(text), options_.device, {}, !options_.dry_run});
  if (!options_.portable) config.recipe.model.reset();
  if (config.search.threads > options_.threads) {
    refuse("the bot {} wants {} threads, and only {} may be busy: raise --threads", quote(text),
           config.search.threads, options_.threads);
  }
  most_bot_threads_ = std::max(most_bot_threads_, config.search.threads);
  return config;
}

std::vector<BotConfig> BotFactory::partners(std::string_view text) {
  const auto parts = split_partners(text);
  const int team_size = game_.facts().seats / game_.facts().teams;
  if (parts.size() > 1 && std::ssize(parts) != team_size) {
    refuse(
        "{} names {} partners, and a team in {} has {} (put a value that holds a + in double "
        "quotes)",
        quote(text), parts.size(), game_.facts().name, team_size);
  }
  std::vector<BotConfig> bots;
  bots.reserve(parts.size());
  for (const auto part : parts) bots.push_back(bot(part));
  return bots;
}

}  // namespace outback

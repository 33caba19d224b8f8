#include "outback/tools/entrants.hpp"

#include <algorithm>
#include <set>

namespace outback::cli {

Aliases read_aliases(const Arguments& arguments) {
  Aliases aliases;
  for (const std::string& definition : arguments.all("--define")) {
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
      if (is_among(bot_entries()) ||
          std::ranges::any_of(arguments.games(), is_among, &GameEntry::own_bots)) {
        refuse("{} is already a bot: choose another name", name);
      }
      Spec spec(definition.substr(equals + 1));
      if (!spec.find("name")) spec.set("name", name);
      if (!aliases.emplace(lowercase(name), spec.text()).second) refuse("it is defined twice");
    });
  }
  return aliases;
}

Roster::Roster(const AnyGame& game, const Arguments& arguments)
    : game_(game),
      arguments_(arguments),
      device_(arguments.device()),
      aliases_(read_aliases(arguments)) {}

std::string Roster::resolve(std::string_view text) const {
  const auto alias = aliases_.find(lowercase(trim(text)));
  return alias == aliases_.end() ? std::string(text) : alias->second;
}

BotConfig Roster::bot(std::string_view text) {
  BotConfig config = parse_bot(game_, resolve(text), device_);
  if (arguments_.crew() == nullptr) config.recipe.model.reset();
  if (config.search.threads > arguments_.threads()) {
    refuse("the bot {} wants {} threads, and only {} may be busy: raise --threads", quote(text),
           config.search.threads, arguments_.threads());
  }
  most_bot_threads_ = std::max(most_bot_threads_, config.search.threads);
  return config;
}

Entrant Roster::entrant(std::string_view text) {
  const auto parts = split_partners(text);
  const int team_size = game_.facts().seats / game_.facts().teams;
  if (parts.size() > 1 && std::ssize(parts) != team_size) {
    refuse(
        "{} names {} partners, and a team in {} has {} (put a value that holds a + in double "
        "quotes)",
        quote(text), parts.size(), game_.facts().name, team_size);
  }
  Entrant entrant;
  for (const auto part : parts) {
    entrant.partners.push_back(bot(part));
    (entrant.label += entrant.label.empty() ? "" : "+") += entrant.partners.back().label;
  }
  return entrant;
}

PlayOptions Roster::play_options() const {
  return {.openings = Openings(game_, arguments_.find("--opening").value_or("random")),
          .seed = arguments_.seed(),
          .threads = arguments_.threads() / most_bot_threads_,
          .log = arguments_.find("--log").value_or("")};
}

void number_equal_labels(std::span<Entrant> entrants) {
  std::set<std::string> taken;
  for (Entrant& entrant : entrants) {
    const std::string label = entrant.label;
    for (int copy = 2; !taken.insert(entrant.label).second; ++copy) {
      entrant.label = formatted("{} #{}", label, copy);
    }
    if (entrant.partners.size() == 1) entrant.partners[0].label = entrant.label;
  }
}

}  // namespace outback::cli

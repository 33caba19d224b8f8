#include "outback/selfplay/arena/entrants.hpp"

#include <algorithm>
#include <set>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/interrupt.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/selfplay/arena/entrant_file.hpp"
#include "outback/selfplay/arena/results.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/selfplay/storage/run_history.hpp"

namespace outback {
namespace {

// Before any network is loaded.
void require_room(std::size_t entrants) {
  if (entrants > Results::most_entrants)
    refuse("there are over {} entrants", Results::most_entrants);
}

void enter_run(BotFactory& factory, Spec spec, const std::optional<std::string>& name,
               const Warn& warn, std::vector<Entrant>& entrants) {
  const auto count = spec.integer("checkpoint", 1, Results::most_entrants).value_or(1);
  const std::string run = spec.find("path").value_or("");
  if (!std::filesystem::is_directory(run))
    refuse("a count of checkpoints needs a run folder as its path");
  const auto stages =
      evenly_spaced_stages(RunFolder{run}, count, factory.game().facts().signature, warn);
  if (std::ssize(stages) < count) {
    warn(formatted("{} has only {} networks, not {}", quote(run), stages.size(), count));
  }
  spec.erase("checkpoint");
  const std::string stem = name.value_or(spec.find("name").value_or(spec.text()));
  require_room(entrants.size() + stages.size());
  for (const auto& [path, games, seconds] : stages) {
    throw_if_interrupted();
    spec.set("path", path.string());
    entrants.push_back(make_entrant(factory, spec.text()));
    entrants.back().label = formatted("{}@{}", stem, games);
    entrants.back().checkpoint = {run, games, seconds};
  }
}

void enter(BotFactory& factory, const ListedEntrant& listed, const Warn& warn,
           std::vector<Entrant>& entrants) {
  if (split_partners(listed.bot).size() == 1) {
    const Spec spec = in_context("the bot " + quote(listed.bot),
                                 [&] { return Spec(factory.resolve(listed.bot)); });
    if (spec.name() == "net" && to_integer(spec.find("checkpoint").value_or(""))) {
      in_context("the bot " + quote(listed.bot),
                 [&] { enter_run(factory, spec, listed.name, warn, entrants); });
      return;
    }
  }
  require_room(entrants.size() + 1);
  throw_if_interrupted();
  entrants.push_back(make_entrant(factory, listed.bot));
  if (listed.name) entrants.back().label = *listed.name;
}

}  // namespace

Entrant make_entrant(BotFactory& factory, std::string_view text) {
  Entrant entrant{{}, factory.partners(text)};
  for (const BotConfig& bot : entrant.partners)
    (entrant.label += entrant.label.empty() ? "" : "+") += bot.label;
  return entrant;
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

std::optional<Manifest> settle_entrants(const std::optional<std::filesystem::path>& folder,
                                        std::span<Entrant> entrants, Observer& observer) {
  std::optional<Manifest> kept;
  if (folder) {
    std::error_code missing;
    const auto size = std::filesystem::file_size(*folder / RecordReader::file_name, missing);
    if (!missing && size > 0) kept = Manifest::load(*folder);
  }
  for (Entrant& entrant : entrants) {
    const Manifest::Member* member = kept ? kept->member_for(entrant, entrants) : nullptr;
    if (member != nullptr && member->label != entrant.label) {
      observer.notice(formatted("{} has the weights of {}, and goes on under that name",
                                quote(entrant.label), quote(member->label)));
      entrant.label = member->label;
      if (entrant.partners.size() == 1) entrant.partners[0].label = member->label;
    }
    if (has_like_partners(entrant) && (member == nullptr || member->partners == 1)) {
      entrant.partners.resize(1);
    }
  }
  return kept;
}

std::vector<Entrant> read_entrants(BotFactory& factory, std::span<const std::string> typed,
                                   const std::optional<std::string>& path, const Warn& warn) {
  std::vector<ListedEntrant> in_file;
  if (path) {
    const std::string text = read_text_file(*path, largest_toml_file);
    in_file = in_context(quote(*path), [&] { return read_entrant_file(text); });
  }
  require_room(typed.size() + in_file.size());

  std::vector<Entrant> entrants;
  for (const std::string& bot : typed) enter(factory, {bot, {}}, warn, entrants);
  for (const ListedEntrant& listed : in_file) {
    in_context(formatted("{}: line {}", quote(path.value_or("")), listed.line),
               [&] { enter(factory, listed, warn, entrants); });
  }
  number_equal_labels(entrants);
  return entrants;
}

}  // namespace outback

#include "outback/tools/field.hpp"

#include <algorithm>

#include "outback/engine/interrupt.hpp"
#include "outback/nn/files.hpp"
#include "outback/selfplay/toml_file.hpp"
#include "outback/selfplay/tournament/results.hpp"
#include "outback/selfplay/training/run_history.hpp"
#include "outback/tools/output.hpp"

namespace outback::cli {
namespace {

struct Listed {
  std::string bot;
  std::optional<std::string> name;
  int line = 0;
};

std::vector<Listed> read_entrant_file(const std::string& text) {
  std::map<std::int64_t, Listed> tables;
  for (const TomlEntry& entry : read_toml(text)) {
    in_context(formatted("line {}", entry.line), [&] {
      if (entry.key == "format") return require_format(entry, 1);
      const auto parts = split(entry.key, '.');
      const auto index =
          parts.size() == 3 && parts[0] == "entrant" ? to_integer(parts[1]) : std::nullopt;
      if (!index || (parts[2] != "bot" && parts[2] != "name")) {
        refuse(R"(unknown key {}: each [[entrant]] takes bot = "..." and name = "...")",
               quote(parts.back()));
      }
      const auto* value = std::get_if<std::string>(&entry.value);
      if (value == nullptr || trim(*value).empty())
        refuse("{} must be some text in quotes", parts[2]);
      Listed& listed = tables[*index];
      if (parts[2] == "bot" || listed.line == 0) listed.line = entry.line;
      (parts[2] == "bot" ? listed.bot : listed.name.emplace()) = trim(*value);
    });
  }
  std::vector<Listed> entrants;
  for (const auto& [index, listed] : tables) {
    if (listed.bot.empty()) refuse("line {}: this entrant has no bot", listed.line);
    entrants.push_back(listed);
  }
  std::ranges::stable_sort(entrants, {}, &Listed::line);
  if (entrants.empty()) refuse("it lists no [[entrant]] with a bot");
  return entrants;
}

// Before any network is loaded.
void require_room(std::size_t entrants) {
  if (entrants > Results::most_entrants)
    refuse("there are over {} entrants", Results::most_entrants);
}

void enter_run(Roster& roster, Spec spec, const std::optional<std::string>& name,
               std::vector<Entrant>& field) {
  const auto count = spec.integer("checkpoint", 1, Results::most_entrants).value_or(1);
  const std::string run = spec.find("path").value_or("");
  if (!std::filesystem::is_directory(run))
    refuse("a count of checkpoints needs a run folder as its path");
  const auto stages = evenly_spaced_stages(RunFolder{run}, count);
  if (std::ssize(stages) < count) {
    warn(formatted("{} has only {} networks, not {}", quote(run), stages.size(), count));
  }
  spec.erase("checkpoint");
  const std::string stem = name.value_or(spec.find("name").value_or(spec.text()));
  require_room(field.size() + stages.size());
  for (const auto& [path, games, seconds] : stages) {
    throw_if_interrupted();
    spec.set("path", path.string());
    field.push_back(roster.entrant(spec.text()));
    field.back().label = formatted("{}@{}", stem, games);
    field.back().checkpoint = {run, games, seconds};
  }
}

void enter(Roster& roster, const Listed& listed, std::vector<Entrant>& field) {
  if (split_partners(listed.bot).size() == 1) {
    const Spec spec = in_context("the bot " + quote(listed.bot),
                                 [&] { return Spec(roster.resolve(listed.bot)); });
    if (spec.name() == "net" && to_integer(spec.find("checkpoint").value_or(""))) {
      in_context("the bot " + quote(listed.bot),
                 [&] { enter_run(roster, spec, listed.name, field); });
      return;
    }
  }
  require_room(field.size() + 1);
  throw_if_interrupted();
  field.push_back(roster.entrant(listed.bot));
  if (listed.name) field.back().label = *listed.name;
}

}  // namespace

std::vector<Entrant> read_field(Roster& roster, const Arguments& arguments) {
  const std::vector<std::string> typed = arguments.all("BOT");
  const auto path = arguments.find("--entrants");
  std::vector<Listed> in_file;
  if (path) {
    const std::string text = read_text_file(*path, largest_toml_file);
    in_file = in_context(quote(*path), [&] { return read_entrant_file(text); });
  }
  require_room(typed.size() + in_file.size());

  std::vector<Entrant> field;
  for (const std::string& bot : typed) enter(roster, {bot, {}}, field);
  for (const Listed& listed : in_file) {
    in_context(formatted("{}: line {}", quote(path.value_or("")), listed.line),
               [&] { enter(roster, listed, field); });
  }
  number_equal_labels(field);
  return field;
}

}  // namespace outback::cli

#include "outback/selfplay/study/folder.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/own_network.hpp"
#include "outback/selfplay/training/plan.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

// All but the settings.
Json study_terms(const AnyGame& game, const TrainRequest& training) {
  Json terms{{"game", game.facts().spec},
             {"games", training.games ? Json(*training.games) : Json()},
             {"seconds", figure(training.seconds)},
             {"from", nullptr},
             {"data", nullptr}};
  if (training.from) {
    const Model parent = Model::load(find_model(*training.from), game.facts().signature);
    terms["from"] = formatted("weights={:016x}", parent.hash());
  }
  if (training.data) terms["data"] = fs::weakly_canonical(fs::absolute(*training.data)).string();
  return Json::parse(json_text(terms));
}

std::string damaged(const fs::path& path) {
  return formatted("its {} is damaged", path.filename().string());
}

Json read_terms(const fs::path& path) {
  const std::string text = read_text_file(path, 1 << 20);
  return in_context(damaged(path), [&] { return StudyFolder::bounds.parse_object(text, "it"); });
}

using NamedInputs = std::map<std::string, Identity>;  // by the text that names each

// The settings that name a bot or a file.
std::map<std::string, std::string> input_names(const TrainSettings& settings) {
  return {{"play.openings", settings.play.openings},
          {"seats.against", settings.seats.against},
          {"seats.partner", settings.seats.partner}};
}

NamedInputs inputs_of(const StudyPlan& plan) {
  NamedInputs named;
  const auto add = [&](const TrainSettings& settings, const RunInputs& inputs) {
    auto names = input_names(settings);
    names["data"] = plan.data;
    for (const auto& [key, identity] : inputs) {
      if (names.contains(key)) named[names.at(key)] = identity;
    }
  };
  add(plan.shared, plan.shared_inputs);
  for (const Arm& arm : plan.arms) add(arm.settings, arm.inputs);
  return named;
}

NamedInputs inputs_in(const Json& terms) {
  NamedInputs named;
  for (const auto& [name, text] : terms.at("inputs").get_ref<const Json::object_t&>())
    named[name] = Identity::from_stored(text.get<std::string>());
  return named;
}

// Whether the input that was called `name` is the same as `now`, wherever that is.
bool is_same_input(const NamedInputs& stored, const std::string& name, const RunInputs& now,
                   const std::string& key) {
  return stored.contains(name) && now.contains(key) && !now.at(key).change_since(stored.at(name));
}

// But for the ladder, which a study's runs do not have, and for a bot or a file that has moved.
std::vector<TrainSettings::Change> real_changes(const TrainSettings& before,
                                                const NamedInputs& stored, const TrainSettings& now,
                                                const RunInputs& inputs) {
  auto changes = now.changes_since(before);
  auto names = input_names(before);
  std::erase_if(changes, [&](const TrainSettings::Change& change) {
    return change.key.starts_with("ladder.") ||
           is_same_input(stored, names[change.key], inputs, change.key);
  });
  return changes;
}

bool has_recipe(const RunFolder& run, const OwnNetwork* network) {
  if (network == nullptr || !fs::exists(run.state())) return true;
  const RunInputs stored = SavedRun::load(run.state()).inputs;
  return std::ranges::all_of(OwnNetwork::recipe_keys, [&](const char* key) {
    return (stored.contains(key) ? stored.at(key).text : "") ==
           (network->recipe.contains(key) ? network->recipe.at(key) : "");
  });
}

}  // namespace

void StudyFolder::require_terms(const AnyGame& game, const TrainRequest& training,
                                const StudyPlan& plan) const {
  if (!fs::exists(terms())) {
    for (const fs::path& other : {runs(), ratings(), results(), table(), figure(),
                                  RunFolder{root}.config(), root / Manifest::file_name}) {
      if (fs::exists(other))
        refuse("{} is not a study's: name another folder", quote(other.string()));
    }
    return;
  }
  const Json wanted = study_terms(game, training);
  in_context("the study in " + quote(root.string()), [&] {
    const auto differs = [](std::string_view key, const std::string& was, const std::string& is) {
      refuse("its runs have {} = {}, not {}: name another folder", key, printable(was),
             printable(is));
    };
    try {
      const Json stored = read_terms(terms());
      if (stored.at("version").get<int>() > version)
        refuse("it is from a newer Outback: upgrade it");
      const NamedInputs inputs = inputs_in(stored);
      for (const auto& term : wanted.items()) {
        const Json& was = stored.at(term.key());
        const bool has_moved =
            was.is_string() && is_same_input(inputs, was, plan.shared_inputs, term.key());
        if (was != term.value() && !has_moved) differs(term.key(), was.dump(), term.value().dump());
      }
      TrainSettings before = plan.shared;
      before.read(stored.at("settings").get<std::string>(), game.facts().name);
      for (const auto& change : real_changes(before, inputs, plan.shared, plan.shared_inputs))
        differs(change.key, change.before, change.after);
      for (const auto& [name, identity] : inputs_of(plan)) {
        const auto was = inputs.find(name);
        if (was == inputs.end()) continue;
        if (const auto change = identity.change_since(was->second))
          refuse("{} has changed since its runs were trained: {}. Name another folder", quote(name),
                 *change);
      }
    } catch (const Json::exception& error) {
      refuse("{}: {}", damaged(terms()), printable(error.what()));
    }
  });
}

void StudyFolder::save_terms(const AnyGame& game, const TrainRequest& training,
                             const StudyPlan& plan) const {
  Json stored{{"version", version}};
  stored.update(study_terms(game, training));
  stored["settings"] = plan.shared.toml(game.facts().spec);
  // An arm that this command leaves out may be back in the next.
  stored["inputs"] = fs::exists(terms()) ? read_terms(terms())["inputs"] : Json::object();
  for (const auto& [name, identity] : inputs_of(plan)) {
    if (!stored["inputs"].contains(name)) stored["inputs"][name] = identity.stored();
  }
  write_file(terms(), json_text(stored, 2) + '\n');
}

StoredRuns::StoredRuns(const AnyGame& game, StudyFolder folder, const TrainSettings& shared)
    : folder_(std::move(folder)) {
  if (!fs::exists(folder_.terms()) || !fs::is_directory(folder_.runs())) return;
  inputs_ = inputs_in(read_terms(folder_.terms()));
  for (const auto& entry : fs::directory_iterator(folder_.runs())) {
    const RunFolder run{entry.path()};
    if (!fs::exists(run.config())) continue;
    TrainSettings settings = shared;
    try {
      override_settings(game, run.config(), {}, settings);
      // The batch once followed the threads. The run's counts show what it came to.
      if (int& scale = settings.optimiser.batch_scale; scale == 0) {
        const auto saved =
            fs::exists(run.state()) ? std::optional(SavedRun::load(run.state())) : std::nullopt;
        if (!saved || saved->progress.unscaled_steps == saved->counters.steps) scale = 1;
      }
    } catch (const InputError& error) {
      refuse("{}. Delete the folder {}, and that run will be trained again", error.what(),
             quote(run.root.string()));
    }
    unclaimed_.emplace(run.root, settings);
    taken_.insert(run.root);
  }
}

fs::path StoredRuns::folder_for(const Arm& arm, std::int64_t seed, const std::string& name) {
  TrainSettings wanted = arm.settings;
  wanted.seed = seed;
  const auto is_like = [&](const auto& run) {
    return run.second.seed == seed &&
           real_changes(run.second, inputs_, wanted, arm.inputs).empty() &&
           has_recipe({run.first}, arm.network);
  };
  fs::path path = folder_.runs() / formatted("{}-seed{}", name, seed);
  auto found = unclaimed_.find(path);
  if (found == unclaimed_.end() || !is_like(*found))
    found = std::ranges::find_if(unclaimed_, is_like);
  if (found != unclaimed_.end()) return unclaimed_.extract(found).key();
  for (int copy = 2; !taken_.insert(path).second; ++copy)
    path = folder_.runs() / formatted("{}.{}-seed{}", name, copy, seed);
  return path;
}

}  // namespace outback

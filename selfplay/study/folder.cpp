#include "outback/selfplay/study/folder.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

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
    const Model parent = Model::load(find_model(*training.from, false), game.facts().signature);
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

// As they read back.
Json inputs_of(const StudyPlan& plan) { return Json::parse(json_text(Json(plan.inputs))); }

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
      for (const auto& term : wanted.items()) {
        if (const Json& was = stored.at(term.key()); was != term.value())
          differs(term.key(), was.dump(), term.value().dump());
      }
      TrainSettings before = plan.shared;
      before.read(stored.at("settings").get<std::string>(), game.facts().name);
      for (const auto& change : plan.shared.changes_since(before)) {
        if (!change.key.starts_with("ladder.")) differs(change.key, change.before, change.after);
      }
      const Json inputs = inputs_of(plan);
      for (const auto& [name, was] : stored.at("inputs").get_ref<const Json::object_t&>()) {
        if (inputs.value(name, was) != was)
          refuse("{} has changed since its runs were trained: name another folder", quote(name));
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
  stored["inputs"].update(inputs_of(plan));
  write_file(terms(), json_text(stored, 2) + '\n');
}

}  // namespace outback

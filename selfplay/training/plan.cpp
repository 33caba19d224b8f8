#include "outback/selfplay/training/plan.hpp"

#include <algorithm>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/files.hpp"
#include "outback/selfplay/toml_file.hpp"
#include "outback/selfplay/training/shard.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

// How runs behaved before these settings existed. One that was saved without them goes on so.
constexpr std::string_view settings_once_fixed = R"(
optimiser.epsilon = 1e-7
replay.window_share = 1
)";

// Returns the game that the file says it is for, if it does.
std::optional<std::string> read_config(const fs::path& path, const AnyGame& game,
                                       TrainSettings& settings) {
  const std::string text = read_text_file(path, largest_toml_file);
  return in_context(quote(path.string()), [&] { return settings.read(text, game.facts().name); });
}

// Other data is a change like any other, and is read from its start.
void choose_source(const TrainRequest& request, TrainPlan& plan) {
  if (request.data) plan.source.data = fs::weakly_canonical(fs::absolute(*request.data)).string();
  if (!plan.saved) return;
  const GameSource& before = plan.saved->source;
  if (before.data == plan.source.data) {
    plan.source = before;
    return;
  }
  plan.source.first_game = plan.saved->counters.games;
  const auto name = [](const GameSource& source) {
    return source.data.empty() ? "self-play" : source.data;
  };
  plan.changes.push_back({"data", name(before), name(plan.source)});
}

// A new run must not write over, or tidy away, what something else left there.
void require_no_work_in(const RunFolder& folder) {
  if (fs::exists(folder.latest()) || fs::exists(folder.best()) || fs::exists(folder.metrics()) ||
      !folder.checkpoints().empty() || !list_shards(folder.data()).empty()) {
    refuse(
        "{} holds models or data but no {}, so it cannot be resumed: name another folder, and "
        "use --from or --data to build on this one",
        quote(folder.root.string()), fs::relative(folder.state(), folder.root).string());
  }
}

void require_same_shape(const TrainSettings& now, const TrainSettings& before,
                        std::string_view what) {
  for (const auto& [key, was, is] : now.changes_since(before)) {
    if (!key.starts_with("network.")) continue;
    refuse("{} has {} = {}, not {}: a network cannot change its shape", what, key, was, is);
  }
}

void adapt_to_game(SavedRun& saved, const Signature& wanted, std::string_view run) {
  Signature& stored = saved.signature;
  if (stored.rules != wanted.rules) {
    refuse("{} is of {}, not {}: name another folder, and for other rules start --from this one",
           run, quote(stored.rules), quote(wanted.rules));
  }
  in_context(run, [&] { stored.catch_up(wanted, saved.learner); });
}

}  // namespace

TrainPlan TrainPlan::make(const AnyGame& game, const TrainRequest& request) {
  const AnyGame::Facts& facts = game.facts();
  const RunFolder folder{request.folder};
  const std::string run = "the run in " + quote(folder.root.string());
  TrainPlan plan{TrainSettings(facts.training_defaults)};
  TrainSettings& settings = plan.settings;

  if (!folder.root.empty() && fs::exists(folder.state())) {
    plan.saved = SavedRun::load(folder.state());
    adapt_to_game(*plan.saved, facts.signature, run);
    settings.read(settings_once_fixed, facts.name);
    in_context(run, [&] { settings.read(plan.saved->settings, facts.name); });
  } else {
    if (!folder.root.empty()) require_no_work_in(folder);
    if (request.from) {
      plan.first_model = Model::load(find_model(*request.from, false), facts.signature);
      settings.network = plan.first_model->shape;
    }
  }
  const TrainSettings inherited = settings;

  if (!folder.root.empty() && fs::exists(folder.config()))
    read_config(folder.config(), game, settings);
  if (request.config) {
    if (const auto spec = read_config(*request.config, game, settings);
        spec && *spec != facts.spec) {
      plan.warnings.push_back(formatted("{} was written for {}, but the command names the game: {}",
                                        quote(request.config->string()), quote(*spec),
                                        quote(facts.spec)));
    }
  }
  for (const std::string& assignment : request.assignments) {
    in_context("--set " + quote(assignment), [&] { settings.set(assignment); });
  }
  settings.check();

  if (plan.saved) {
    require_same_shape(settings, inherited, run);
    plan.changes = settings.changes_since(inherited);
    if (request.from)
      plan.warnings.push_back(run + " goes on from its own weights: --from is for a new run");
  }
  choose_source(request, plan);
  if (plan.first_model) require_same_shape(settings, inherited, "the model to start from");
  if (!settings.network.is_sparse()) {
    const auto known = torch_backend().architectures();
    if (std::ranges::count(known, settings.network.architecture) == 0) {
      refuse("network.architecture must be one of {}, not {}", join(known, ", "),
             quote(settings.network.architecture));
    }
  }
  if (!settings.play.openings.empty()) plan.openings = read_openings(game, settings.play.openings);
  return plan;
}

TrainPlan check_training(const AnyGame& game, const TrainRequest& request) {
  TrainPlan plan = TrainPlan::make(game, request);
  const Ladder ladder(game, plan.settings, request.device, request.threads);
  if (request.data) static_cast<void>(ShardCycle(game, *request.data));
  return plan;
}

}  // namespace outback

#include "outback/selfplay/training/plan.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/selfplay/arena/luck.hpp"
#include "outback/selfplay/bots/bot_factory.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/selfplay/storage/shard_cycle.hpp"
#include "outback/selfplay/training/own_network.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

// How runs behaved before these settings existed. One that was saved without them goes on so.
constexpr std::string_view settings_once_fixed = R"(
optimiser.epsilon = 1e-7
replay.window_share = 1
replay.held_out = 0
search.widening = 0
search.single_pass = 1e9
long_search.sims = 0
)";

// A search that knows its rival wins nearly every line, and so would teach nothing. A best response
// searches less, trusts its values more, and starts where a match would.
constexpr std::string_view best_response_defaults = R"(
search.sims = 8
search.value_weight = 20.0
play.random_moves = 2
long_search.sims = 0
)";

// So that the run resumes from any folder.
void make_absolute(std::string& path) {
  if (!path.empty()) path = fs::absolute(path).lexically_normal().string();
}

// Other data is a change like any other, and is read from its start.
void choose_source(const TrainRequest& request, TrainPlan& plan) {
  if (request.data) {
    plan.source.data = fs::weakly_canonical(fs::absolute(*request.data)).string();
    plan.inputs["data"] = ShardCycle::identity_of(*request.data);
  }
  if (!plan.saved) return;
  const GameSource& before = plan.saved->source;
  const bool is_same = request.data ? !plan.inputs["data"].change_since(plan.saved->inputs["data"])
                                    : before.data.empty();
  plan.source.first_game = is_same ? before.first_game : plan.saved->counters.games;
  if (is_same) return;
  const auto name = [](const GameSource& source) {
    return source.data.empty() ? "self-play" : source.data;
  };
  plan.changes.push_back(
      {"data", name(before),
       before.data == plan.source.data ? "what that folder now holds" : name(plan.source)});
}

void note_recipe(const OwnNetwork& network, TrainPlan& plan) {
  for (const auto& [key, text] : network.recipe) plan.inputs[key] = {text};
  if (!plan.saved) return;
  for (const std::string key : OwnNetwork::recipe_keys) {
    const auto text_in = [&](const RunInputs& inputs) {
      return inputs.contains(key) ? inputs.at(key).text : "the default";
    };
    if (const auto was = text_in(plan.saved->inputs); was != text_in(plan.inputs))
      plan.changes.push_back({key, was, text_in(plan.inputs)});
  }
}

// To name another bot or file is a change like any other. One that has changed under its name would
// go unseen.
void require_same_inputs(const SavedRun& saved, const std::string& run, TrainPlan& plan) {
  for (const auto& [key, identity] : plan.inputs) {
    if (key == "data" || std::ranges::count(plan.changes, key, &TrainSettings::Change::key) > 0)
      continue;
    const auto before = saved.inputs.find(key);
    if (before == saved.inputs.end()) {
      plan.warnings.push_back(
          formatted("{} did not record what its {} held. If that has changed, start another run "
                    "--from this one",
                    run, key));
    } else if (const auto change = identity.change_since(before->second)) {
      refuse(
          "{} was trained with another {}: {}. To go on from its network, start a run in another "
          "folder --from this one",
          run, key, *change);
    }
  }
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

void require_architecture(const Shape& shape, const TrainRequest& request) {
  if (request.network != nullptr && !shape.is_module()) {
    refuse("a module was given, but this run's network.architecture is {}: name another folder",
           quote(shape.architecture));
  }
  if (request.network == nullptr && shape.is_module())
    refuse("this network is a PyTorch module: train it from Python, and give that as `network`");
  if (shape.is_module() || (shape.is_sparse() && request.device == "cpu")) return;
  const auto known = torch_backend().architectures();
  if (std::ranges::count(known, shape.architecture) == 0) {
    refuse("network.architecture must be one of {}, not {}", join(known, ", "),
           quote(shape.architecture));
  }
}

// A file of settings may be anyone's, so an outside engine runs only if the request names it too.
void require_named_engines(const TrainRequest& request, const TrainSettings& settings) {
  TrainSettings named;
  for (const std::string& assignment : request.assignments) named.set(assignment);
  const auto require = [&](std::string_view key, std::span<const std::string> texts) {
    if (settings.text_of(key) == named.text_of(key)) return;
    for (const std::string& text : texts) {
      for (const auto bot : split_partners(text)) {
        if (in_context(key, [&] { return Spec(bot); }).name() != "ugi") continue;
        refuse(
            "{0} would start a program, which a file of settings may not do. If you want it run, "
            "add --set '{0}={1}'",
            key, join(split(printable(settings.text_of(key)), '\''), "'\\''"));
      }
    }
  };
  require("ladder.opponents", settings.ladder.opponents);
  require("seats.against", {&settings.seats.against, 1});
  require("seats.partner", {&settings.seats.partner, 1});
}

void make_fixed_bots(const AnyGame& game, const TrainRequest& request, TrainPlan& plan) {
  const auto& seats = plan.self_play.settings.seats;
  if (request.data && (!seats.against.empty() || !seats.partner.empty() || seats.past_share > 0))
    plan.warnings.emplace_back(
        "with --data no games are played, so the seats table affects only the ladder");
  BotFactory factory(game, {.device = request.device,
                            .threads = most_threads,
                            .portable = request.coordinator != nullptr,
                            .host_bots = request.host_bots,
                            .dry_run = request.dry_run});
  const auto make = [&](std::string_view key, const std::string& text) {
    if (text.empty()) return std::vector<BotConfig>();
    auto bots = in_context(key, [&] { return factory.partners(text); });
    for (BotConfig& bot : bots) bot.search.threads = 1;  // the games themselves fill the threads
    return bots;
  };
  if (!seats.partner.empty() && game.facts().seats != 2 * game.facts().teams)
    refuse("seats.partner needs a game with partners, and {} has none", game.facts().name);
  plan.self_play.against = make("seats.against", seats.against);
  plan.self_play.fixed_partner = make("seats.partner", seats.partner);
  if (plan.self_play.fixed_partner.size() > 1)
    refuse("seats.partner must be one bot, not {}", quote(seats.partner));
  if (!seats.against.empty()) plan.inputs["seats.against"] = identity_of(plan.self_play.against);
  if (!seats.partner.empty())
    plan.inputs["seats.partner"] = identity_of(plan.self_play.fixed_partner);
  if (!seats.against.empty()) return;  // the ladder then plays that bot alone
  for (const std::string& text : plan.self_play.settings.ladder.opponents) {
    plan.ladder_opponents.push_back(
        in_context("ladder.opponents", [&] { return factory.bot(text); }));
    plan.ladder_opponents.back().search.threads = 1;
  }
}

SavedRun load_saved_run(const RunFolder& folder) {
  try {
    return SavedRun::load(folder.state());
  } catch (const InputError& error) {
    refuse("{}. To keep its network, start a run in another folder --from this one", error.what());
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

std::optional<std::string> override_settings(const AnyGame& game,
                                             const std::optional<fs::path>& config,
                                             std::span<const std::string> assignments,
                                             TrainSettings& settings) {
  std::optional<std::string> spec;
  if (config) {
    const std::string text = read_text_file(*config, largest_toml_file);
    spec =
        in_context(quote(config->string()), [&] { return settings.read(text, game.facts().name); });
  }
  for (const std::string& assignment : assignments) {
    in_context("--set " + quote(assignment), [&] { settings.set(assignment); });
  }
  return spec;
}

TrainPlan TrainPlan::make(const AnyGame& game, const TrainRequest& request) {
  const AnyGame::Facts& facts = game.facts();
  const RunFolder folder{request.folder};
  const std::string run = "the run in " + quote(folder.root.string());
  TrainPlan plan{{TrainSettings(facts.training_defaults, facts.hidden)}};
  TrainSettings& settings = plan.self_play.settings;
  if (request.network != nullptr) settings.read(OwnNetwork::training_defaults, facts.name);

  if (!folder.root.empty() && fs::exists(folder.state())) {
    plan.saved = load_saved_run(folder);
    plan.parent = plan.saved->parent;
    adapt_to_game(*plan.saved, facts.signature, run);
    settings.search = TrainSettings({}, facts.hidden).search;  // not the game's, for any newer key
    settings.read(settings_once_fixed, facts.name);
    in_context(run, [&] { settings.read(plan.saved->settings, facts.name); });
  } else {
    if (!folder.root.empty()) require_no_work_in(folder);
    TrainSettings asked = settings;
    override_settings(game, request.config, request.assignments, asked);
    if (!asked.seats.against.empty() && !facts.hidden)
      settings.read(best_response_defaults, facts.name);
    if (request.from) {
      const fs::path path = fs::absolute(find_model(*request.from)).lexically_normal();
      const Model& model = plan.first_model.emplace(Model::load(path, facts.signature));
      // Models are shared, so they do not hold the whole path.
      const fs::path name = path.parent_path().filename() / path.filename();
      plan.parent = {formatted("{} (weights={:016x})", name.string(), model.hash()),
                     model.samples + model.parent.samples, model.games + model.parent.games};
      settings.network = model.shape;
    }
  }
  TrainSettings inherited = settings;

  if (!folder.root.empty() && fs::exists(folder.config()))
    override_settings(game, folder.config(), {}, settings);
  if (const auto spec = override_settings(game, request.config, request.assignments, settings);
      spec && *spec != facts.spec) {
    plan.warnings.push_back(formatted("{} was written for {}, but the command names the game: {}",
                                      quote(request.config->string()), quote(*spec),
                                      quote(facts.spec)));
  }
  settings.check();
  // After the overrides, since a file that another run wrote has that run's count.
  settings.long_search.games_before = std::max<std::int64_t>(
      settings.long_search.games_before,
      std::llround(settings.optimiser.parent_share * static_cast<double>(plan.parent.games)));
  make_absolute(inherited.play.openings);
  make_absolute(settings.play.openings);

  if (plan.saved) {
    require_same_shape(settings, inherited, run);
    plan.changes = settings.changes_since(inherited);
    if (request.from)
      plan.warnings.push_back(run + " goes on from its own weights: --from is for a new run");
  }
  choose_source(request, plan);
  if (request.network != nullptr) note_recipe(*request.network, plan);
  if (plan.first_model) require_same_shape(settings, inherited, "the model to start from");
  require_architecture(settings.network, request);
  if (!settings.play.openings.empty()) {
    plan.self_play.openings =
        in_context("play.openings", [&] { return read_openings(game, settings.play.openings); });
    plan.inputs["play.openings"] = {
        formatted("{:016x}", hash_text(join(plan.self_play.openings, "\n")))};
  }
  games_in_turn(game, settings);  // refuses unknown rules
  require_named_engines(request, settings);
  make_fixed_bots(game, request, plan);
  if (plan.saved) require_same_inputs(*plan.saved, run, plan);
  if (settings.ladder.correct_luck)
    in_context("ladder.correct_luck", [&] { static_cast<void>(LuckMeter(game)); });
  return plan;
}

TrainPlan check_training(const AnyGame& game, const TrainRequest& request) {
  TrainPlan plan = TrainPlan::make(game, request);
  if (request.data) static_cast<void>(ShardCycle(game, *request.data, [](const std::string&) {}));
  return plan;
}

}  // namespace outback

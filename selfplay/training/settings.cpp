#include "outback/selfplay/training/settings.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/engine/base/version.hpp"
#include "outback/search/root/policy.hpp"
#include "outback/selfplay/training/game_numbers.hpp"

namespace outback {
namespace {

constexpr int config_format = 1;
// Stored runs have these, which are now fixed.
constexpr std::array<std::string_view, 3> retired_keys{
    "search.race_steps", "search.rollout_horizon", "optimiser.gradient"};

std::vector<Setting> list_settings(TrainSettings& s) {
  // clang-format off
  std::vector<Setting> listed{
    {"seed", &s.seed, 0, 0x1p53, "fixes every random choice"},
    {"network.architecture", &s.network.architecture, 0, 0, "one hidden layer, sparse or squared; or residual for a deep network"},
    {"network.width", &s.network.width, Shape::width_step, Shape::widest, "hidden units; a multiple of 32"},
    {"network.depth", &s.network.depth, 1, Shape::deepest, "of a residual network, in blocks"},
    {"network.value_width", &s.network.value_width, Shape::head_step, Shape::widest_head, "units in the value head; a multiple of 16"},
    {"network.policy_width", &s.network.policy_width, Shape::head_step, Shape::widest_head, "the size of a move's embedding; a multiple of 16"},
    {"search.sims", &s.search.sims, 0, 1e6, "simulations for each move; 0 is the network alone"},
    {"long_search.sims", &s.long_search.sims, 0, 1e6, "simulations, growing with the square root of the games played; 0 is none"},
    {"long_search.after", &s.long_search.after, 1, 1e12, "the games before the first long search"},
    {"long_search.games_before", &s.long_search.games_before, 0, 1e12, "games that count as played already; with --from, at least the parent's"},
    {"long_search.share", &s.long_search.share, 0, 1, "the share of decisions that get one"},
    {"long_search.lambda", &s.targets.long_lambda, 0, 1, "in place of targets.lambda, for those"},
    {"long_search.weight", &s.targets.long_weight, 1, 64, "their samples are trained on this many times as often"},
    {"play.from_start", &s.play.from_start, 0, 1, "the share of games from the game's start, not an opening"},
    {"play.random_moves", &s.play.random_moves, 0, 1000, "up to this many random moves follow the start or the opening"},
    {"play.openings", &s.play.openings, 0, 0, "a file of positions, in place of random openings"},
    {"play.rules", &s.play.rules, 0, 0, "a list of the game under several house rules, which games take in turn"},
    {"play.games_in_flight", &s.play.games_in_flight, 0, 4096, "games that share a batch, on each thread; auto suits the network", true},
    {"seats.against", &s.seats.against, 0, 0, "a bot for the rivals' seats, to learn a best response to"},
    {"seats.partner", &s.seats.partner, 0, 0, "a bot to learn to play beside"},
    {"seats.past_share", &s.seats.past_share, 0, 1, "the share of games against one of the run's checkpoints"},
    {"targets.lambda", &s.targets.lambda, 0, 1, "TD(lambda): 0 learns search values, 1 final results"},
    {"targets.policy_memory", &s.targets.policy_memory, 0, 1, "how much of its last logits a policy target keeps"},
    {"targets.policy_share", &s.targets.policy_share, 0, 1, "the share of decisions that give a policy target"},
    {"optimiser.batch", &s.optimiser.batch, 1, 65536, "samples in each AdamW step"},
    {"optimiser.batch_scale", &s.optimiser.batch_scale, 0, 64, "this many steps are made as one, for many threads to share; auto follows the threads", true},
    {"optimiser.learning_rate", &s.optimiser.learning_rate, 1e-9, 1e30, "at the end of the warm-up"},
    {"optimiser.warmup_steps", &s.optimiser.warmup_steps, 0, 1e9, "the rate rises from zero over these"},
    {"optimiser.decay_steps", &s.optimiser.decay_steps, 1, 2e9, "the rate is divided by sqrt(1 + step / this)"},
    {"optimiser.weight_decay", &s.optimiser.weight_decay, 0, 10, "AdamW's"},
    {"optimiser.relax_steps", &s.optimiser.relax_steps, 0, 2e9, "weight decay is divided by sqrt(1 + step / this); 0 keeps it whole"},
    {"optimiser.epsilon", &s.optimiser.epsilon, 1e-12, 1, "AdamW's; weights with a smaller gradient move less"},
    {"optimiser.clip_norm", &s.optimiser.clip_norm, 1e-6, 1e9, "longer gradients are scaled down to this"},
    {"optimiser.policy_weight", &s.optimiser.policy_weight, 0, 1000, "of the policy loss, beside the value loss"},
    {"optimiser.policy_in_trunk", &s.optimiser.policy_in_trunk, 0, 1, "the share of its gradient that reaches the layers that both heads read"},
    {"optimiser.average_steps", &s.optimiser.average_steps, 1, 1e9, "the weights that play average about this many steps"},
    {"optimiser.publish_steps", &s.optimiser.publish_steps, 1, 1e6, "steps between new weights for the workers"},
    {"optimiser.parent_share", &s.optimiser.parent_share, 0, 1, "with --from, the share of the parent's training that schedules count as done"},
    {"replay.window", &s.replay.window, 1, 1e8, "the most samples that batches are drawn from, the latest"},
    {"replay.window_share", &s.replay.window_share, 0, 1, "and the largest share of all samples, past the first ones"},
    {"replay.reuse", &s.replay.reuse, 0.001, 1000, "times that each sample is trained on, on average"},
    {"replay.first_samples", &s.replay.first_samples, 0, 1e8, "samples before the first step"},
    {"replay.held_out", &s.replay.held_out, 0, 0.5, "with --data, the share of games that only measure the fresh losses"},
    {"ladder.opponents", &s.ladder.opponents, 0, 0, "fixed bots, besides the run's own earlier networks"},
    {"ladder.sims", &s.ladder.sims, 0, 1e6, "simulations for each of the networks' moves"},
    {"ladder.games", &s.ladder.games, 2, 1e6, "against each opponent, time allowing"},
    {"ladder.seconds", &s.ladder.seconds, 0.1, 1e9, "between rounds"},
    {"ladder.share", &s.ladder.share, 0, 0.1, "the most of the run's time that it takes; 0 is no ladder"},
    {"ladder.correct_luck", &s.ladder.correct_luck, 0, 0, "take the luck of the deals out of its scores"},
    {"storage.save_seconds", &s.storage.save_seconds, 0.01, 1e9, "the most work that a crash can lose"},
    {"storage.metrics_seconds", &s.storage.metrics_seconds, 0.01, 1e9, "between lines of metrics.jsonl"},
    {"storage.checkpoint_games", &s.storage.checkpoint_games, 1, 2e9, "games between checkpoints"},
    {"storage.checkpoints", &s.storage.checkpoints, 1, 1e5, "the most that are kept, spread over the whole run"},
    {"storage.data_mb", &s.storage.data_mb, 0, 2e9, "the most shards that are kept; the window's always are"},
  };
  // clang-format on
  auto at = std::ranges::find(listed, "search.sims", &Setting::key);
  for (Setting& setting : search_keys(s.search)) {
    setting.key.insert(0, "search.");
    at = listed.insert(at + 1, std::move(setting));
  }
  return listed;
}

// Whether the entry says what the file is, and is not a setting.
bool read_heading(const TomlEntry& entry, std::string_view game) {
  if (entry.key == "format") {
    require_format(entry, config_format);
  } else if (const auto* spec = std::get_if<std::string>(&entry.value); entry.key == "game") {
    if (spec == nullptr || Spec(*spec).name() != game) {
      refuse("these settings are for {}, not {}", printable(toml_text(entry.value)), game);
    }
  } else {
    return entry.key == "version" || entry.key == "revision" || entry.key == "parent";
  }
  return true;
}

}  // namespace

TrainSettings::TrainSettings(std::string_view game_defaults, bool hidden_game)
    : search{network_search(hidden_game)} {
  // Self-play explores, and wants a value for more moves than a match would look at.
  search.noise = 1;
  search.candidates = 8;
  search.sims_per_candidate = 1;
  search.value_weight = 10;
  read(game_defaults, {});
}

std::optional<std::string> TrainSettings::read(std::string_view toml, std::string_view game) {
  std::optional<std::string> spec;
  const auto listed = list_settings(*this);
  for (const TomlEntry& entry : read_toml(toml)) {
    in_context(formatted("line {}", entry.line), [&] {
      if (read_heading(entry, game) || std::ranges::count(retired_keys, entry.key) > 0) return;
      find_setting(listed, entry.key).assign(entry.value);
      network.check();
    });
    if (entry.key == "game") spec = std::get<std::string>(entry.value);
  }
  return spec;
}

void TrainSettings::set(std::string_view assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string_view::npos) refuse("write key=value, as in search.sims=32");
  const auto listed = list_settings(*this);
  find_setting(listed, lowercase(trim(assignment.substr(0, equals))))
      .parse(assignment.substr(equals + 1));
  network.check();
}

std::string TrainSettings::text_of(std::string_view key) const {
  TrainSettings copy = *this;
  const auto listed = list_settings(copy);
  return toml_text(find_setting(listed, key).value());
}

void TrainSettings::check() const {
  if (!seats.against.empty() && seats.past_share > 0)
    refuse("seats.against and seats.past_share both say who the rivals are: give one");
  in_context("search.root", [&] { make_root_policy(search.root, false); });
  if (network.is_module() && optimiser.policy_in_trunk != 1)
    refuse(
        "optimiser.policy_in_trunk cannot see inside a module: scale that gradient in the module");
  if (!play.rules.empty() && !play.openings.empty())
    refuse("play.openings are positions under one set of rules, so they cannot go with play.rules");
  if (replay.window < optimiser.batch) {
    refuse("replay.window ({}) must hold at least one optimiser.batch ({})", replay.window,
           optimiser.batch);
  }
}

std::string TrainSettings::toml(std::string_view game_spec, std::string_view parent) const {
  std::string text =
      formatted("format = {}\nversion = \"{}\"\nrevision = \"{}\"\ngame = {}\n", config_format,
                version(), revision(), toml_text(std::string(game_spec)));
  if (!parent.empty()) text += formatted("parent = {}\n", toml_text(std::string(parent)));
  std::string table;
  TrainSettings copy = *this;
  for (const Setting& setting : list_settings(copy)) {
    const auto name_start = setting.key.find('.') + 1;
    if (name_start > 0 && table != setting.key.substr(0, name_start - 1)) {
      table = setting.key.substr(0, name_start - 1);
      text += formatted("\n[{}]\n", table);
    }
    const std::string entry =
        formatted("{} = {}", setting.key.substr(name_start), toml_text(setting.value()));
    text += formatted("{:28}  # {}\n", entry, setting.help);
  }
  return text;
}

std::vector<TrainSettings::Change> TrainSettings::changes_since(
    const TrainSettings& earlier) const {
  std::array<TrainSettings, 2> copies{earlier, *this};
  const auto before = list_settings(copies[0]);
  const auto after = list_settings(copies[1]);
  std::vector<Change> changes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].value() == after[i].value()) continue;
    changes.push_back({before[i].key, toml_text(before[i].value()), toml_text(after[i].value())});
  }
  return changes;
}

StepSettings TrainSettings::Optimiser::at_step(std::int64_t step, double inherited,
                                               int scale) const {
  const double warm_up = std::min(1.0, static_cast<double>(step + 1) / (warmup_steps + 1));
  const double done = static_cast<double>(step) + inherited;
  const double rate = learning_rate * warm_up / std::sqrt(1 + done / decay_steps);
  const double relaxation = relax_steps > 0 ? std::sqrt(1 + done / relax_steps) : 1;
  // A larger batch has less noise, so its step can be longer. Adam then moves further for the same
  // signal, and the decay grows to keep its balance with that.
  return {rate * std::pow(scale, 0.25), weight_decay * std::sqrt(scale) / relaxation, clip_norm,
          policy_weight, epsilon};
}

// A young network gains most from many games, and an older one from better targets.
std::int64_t TrainSettings::LongSearch::sims_in(std::int64_t game) const {
  const double age =
      static_cast<double>(games_so_far(game) + games_before) / static_cast<double>(after);
  return age < 1 ? 0 : std::min<std::int64_t>(std::llround(sims * std::sqrt(age)), 1'000'000);
}

}  // namespace outback

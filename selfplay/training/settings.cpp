#include "outback/selfplay/training/settings.hpp"

#include <algorithm>
#include <cmath>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/selfplay/toml_file.hpp"

namespace outback {
namespace {

using Value = TomlEntry::Value;
using Texts = std::vector<std::string>;

constexpr int config_format = 1;

struct Field {
  std::string_view key;
  std::variant<int*, std::int64_t*, double*, std::string*, Texts*> place;
  double low;
  double high;
  std::string_view help;

  Value value() const {
    return std::visit(
        []<class T>(const T* stored) -> Value {
          return std::conditional_t<std::is_integral_v<T>, std::int64_t, T>(*stored);
        },
        place);
  }

  void assign(const Value& given) const {
    std::visit([&](auto* stored) { assign(given, *stored); }, place);
  }

 private:
  template <std::integral T>
  void assign(const Value& given, T& stored) const {
    // 1e6 is a float to TOML, and a whole number to people.
    const auto* real = std::get_if<double>(&given);
    const bool whole = real != nullptr && *real == std::round(*real);
    stored =
        static_cast<T>(parse_integer(key, whole ? formatted("{:.0f}", *real) : toml_text(given),
                                     std::llround(low), std::llround(high)));
  }
  void assign(const Value& given, double& stored) const {
    stored = parse_real(key, toml_text(given), low, high);
  }
  template <class T>
  void assign(const Value& given, T& stored) const {
    if (!std::holds_alternative<T>(given)) {
      refuse("{} must be {}, not {}", key,
             std::is_same_v<T, Texts> ? "a list of strings" : "a string", quote(toml_text(given)));
    }
    stored = std::get<T>(given);
  }
};

std::vector<Field> fields_of(TrainSettings& s) {
  // clang-format off
  return {
    {"seed", &s.seed, 0, 0x1p53, "fixes every random choice"},
    {"network.architecture", &s.network.architecture, 0, 0, "sparse, or residual for a deep network"},
    {"network.width", &s.network.width, Shape::width_step, Shape::widest, "hidden units; a multiple of 32"},
    {"network.depth", &s.network.depth, 1, Shape::deepest, "residual blocks; sparse has none"},
    {"network.value_width", &s.network.value_width, Shape::head_step, Shape::widest_head, "units in the value head; a multiple of 16"},
    {"network.policy_width", &s.network.policy_width, Shape::head_step, Shape::widest_head, "the size of a move's embedding; a multiple of 16"},
    {"search.sims", &s.search.sims, 0, 1e6, "simulations for each move; 0 is the network alone"},
    {"search.candidates", &s.search.candidates, 2, 1024, "root moves that sequential halving starts with"},
    {"search.noise", &s.search.noise, 0, 100, "the scale of the Gumbel noise that explores"},
    {"search.value_weight", &s.search.value_weight, 0.01, 1e4, "logits that one unit of value is worth"},
    {"search.exploration", &s.search.exploration, 0.001, 1000, "PUCT's constant"},
    {"play.from_start", &s.play.from_start, 0, 1, "the share of games from the game's start, not an opening"},
    {"play.random_moves", &s.play.random_moves, 0, 1000, "up to this many random moves follow an opening"},
    {"play.openings", &s.play.openings, 0, 0, "a file of positions, in place of random openings"},
    {"play.games_in_flight", &s.play.games_in_flight, 0, 4096, "games that share a batch; 0 is 1 for sparse, else 64"},
    {"targets.lambda", &s.targets.lambda, 0, 1, "TD(lambda): 0 learns search values, 1 final results"},
    {"targets.policy_memory", &s.targets.policy_memory, 0, 1, "how much of its last logits a policy target keeps"},
    {"targets.policy_share", &s.targets.policy_share, 0, 1, "the share of decisions that give a policy target"},
    {"optimiser.batch", &s.optimiser.batch, 1, 65536, "samples in each AdamW step"},
    {"optimiser.learning_rate", &s.optimiser.learning_rate, 1e-9, 1e30, "at the end of the warm-up"},
    {"optimiser.warmup_steps", &s.optimiser.warmup_steps, 0, 1e9, "the rate rises from zero over these"},
    {"optimiser.decay_steps", &s.optimiser.decay_steps, 1, 2e9, "the rate is divided by sqrt(1 + step / this)"},
    {"optimiser.weight_decay", &s.optimiser.weight_decay, 0, 10, "AdamW's"},
    {"optimiser.relax_steps", &s.optimiser.relax_steps, 0, 2e9, "weight decay is divided by sqrt(1 + step / this); 0 keeps it whole"},
    {"optimiser.epsilon", &s.optimiser.epsilon, 1e-12, 1, "AdamW's; weights with a smaller gradient move less"},
    {"optimiser.clip_norm", &s.optimiser.clip_norm, 1e-6, 1e9, "longer gradients are scaled down to this"},
    {"optimiser.policy_weight", &s.optimiser.policy_weight, 0, 1000, "of the policy loss, beside the value loss"},
    {"optimiser.average_steps", &s.optimiser.average_steps, 1, 1e9, "the weights that play average about this many steps"},
    {"optimiser.publish_steps", &s.optimiser.publish_steps, 1, 1e6, "steps between new weights for the workers"},
    {"replay.window", &s.replay.window, 1, 1e8, "the most samples that batches are drawn from, the latest"},
    {"replay.window_share", &s.replay.window_share, 0, 1, "and the largest share of all samples, past the first ones"},
    {"replay.reuse", &s.replay.reuse, 0.001, 1000, "times that each sample is trained on, on average"},
    {"replay.first_samples", &s.replay.first_samples, 0, 1e8, "samples before the first step"},
    {"ladder.opponents", &s.ladder.opponents, 0, 0, "fixed bots, besides the run's own earlier networks"},
    {"ladder.sims", &s.ladder.sims, 0, 1e6, "simulations for each of the networks' moves"},
    {"ladder.games", &s.ladder.games, 2, 1e6, "against each opponent, time allowing"},
    {"ladder.seconds", &s.ladder.seconds, 0.1, 1e9, "between rounds"},
    {"ladder.share", &s.ladder.share, 0, 0.1, "the most of the run's time that it takes; 0 is no ladder"},
    {"storage.save_seconds", &s.storage.save_seconds, 0.01, 1e9, "the most work that a crash can lose"},
    {"storage.metrics_seconds", &s.storage.metrics_seconds, 0.01, 1e9, "between lines of metrics.jsonl"},
    {"storage.checkpoint_games", &s.storage.checkpoint_games, 1, 2e9, "games between checkpoints"},
    {"storage.checkpoints", &s.storage.checkpoints, 1, 1e5, "the most that are kept, spread over the whole run"},
    {"storage.data_mb", &s.storage.data_mb, 0, 2e9, "the most shards that are kept; the window's always are"},
  };
  // clang-format on
}

const Field& find_field(const std::vector<Field>& fields, std::string_view key) {
  const auto field = std::ranges::find(fields, key, &Field::key);
  if (field != fields.end()) return *field;
  std::vector<std::string_view> keys;
  keys.reserve(fields.size());
  for (const Field& each : fields) keys.push_back(each.key);
  refuse("unknown setting {}: the nearest is {}", quote(key), nearest(key, keys));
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
    return entry.key == "version";
  }
  return true;
}

}  // namespace

TrainSettings::TrainSettings(std::string_view game_defaults) { read(game_defaults, {}); }

std::optional<std::string> TrainSettings::read(std::string_view toml, std::string_view game) {
  std::optional<std::string> spec;
  const auto fields = fields_of(*this);
  for (const TomlEntry& entry : read_toml(toml)) {
    in_context(formatted("line {}", entry.line), [&] {
      if (read_heading(entry, game)) return;
      find_field(fields, entry.key).assign(entry.value);
      network.check();
    });
    if (entry.key == "game") spec = std::get<std::string>(entry.value);
  }
  return spec;
}

void TrainSettings::set(std::string_view assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string_view::npos) refuse("write key=value, as in search.sims=32");
  const auto fields = fields_of(*this);
  const Field& field = find_field(fields, lowercase(trim(assignment.substr(0, equals))));
  // A shell has usually taken the quotes off a string, so only quotes and lists are read as TOML.
  const std::string text(trim(assignment.substr(equals + 1)));
  if (text.starts_with('[') || text.starts_with('"')) {
    const auto entries = read_toml("value = " + text);
    if (entries.size() != 1) refuse("give one value");
    field.assign(entries[0].value);
  } else if (std::holds_alternative<std::string*>(field.place)) {
    field.assign(text);
  } else if (std::holds_alternative<Texts*>(field.place)) {
    field.assign(text.empty() ? Texts() : Texts{text});
  } else {
    field.assign(parse_real(field.key, text, field.low, field.high));
  }
  network.check();
}

void TrainSettings::check() const {
  if (replay.window < optimiser.batch) {
    refuse("replay.window ({}) must hold at least one optimiser.batch ({})", replay.window,
           optimiser.batch);
  }
}

std::string TrainSettings::toml(std::string_view game_spec) const {
  std::string text = formatted("format = {}\nversion = \"{}\"\ngame = {}\n", config_format,
                               OUTBACK_VERSION, toml_text(std::string(game_spec)));
  std::string_view table;
  TrainSettings copy = *this;
  for (const Field& field : fields_of(copy)) {
    const auto name_start = field.key.find('.') + 1;
    if (name_start > 0 && table != field.key.substr(0, name_start - 1)) {
      table = field.key.substr(0, name_start - 1);
      text += formatted("\n[{}]\n", table);
    }
    const std::string entry =
        formatted("{} = {}", field.key.substr(name_start), toml_text(field.value()));
    text += formatted("{:28}  # {}\n", entry, field.help);
  }
  return text;
}

std::vector<TrainSettings::Change> TrainSettings::changes_since(
    const TrainSettings& earlier) const {
  std::array<TrainSettings, 2> copies{earlier, *this};
  const auto before = fields_of(copies[0]);
  const auto after = fields_of(copies[1]);
  std::vector<Change> changes;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].value() == after[i].value()) continue;
    changes.push_back(
        {std::string(before[i].key), toml_text(before[i].value()), toml_text(after[i].value())});
  }
  return changes;
}

StepSettings TrainSettings::Optimiser::at_step(std::int64_t step) const {
  const auto done = static_cast<double>(step);
  const double rate = learning_rate * std::min(1.0, (done + 1) / (warmup_steps + 1)) /
                      std::sqrt(1 + done / decay_steps);
  const double relaxation = relax_steps > 0 ? std::sqrt(1 + done / relax_steps) : 1;
  return {rate, weight_decay / relaxation, clip_norm, policy_weight, epsilon};
}

int TrainSettings::games_in_flight() const {
  if (play.games_in_flight > 0) return play.games_in_flight;
  return network.is_sparse() ? 1 : 64;
}

}  // namespace outback

#include "outback/selfplay/arena/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

// Groups of games between two changes of the values. Each has a direction of its own.
constexpr int groups_in_round = 16;
// Steps for each point that a group's mean score is above even. It falls to a third by the end.
constexpr double first_rate = 0.1;

std::string value_text(const TunedKey& tuned, double value) {
  const double allowed = tuned.allowed(value);
  return tuned.is_whole ? formatted("{:.0f}", allowed) : formatted("{:.3g}", allowed);
}

// Two bots on opposite sides of the present values.
class Probe {
 public:
  Probe(const AnyGame& game, const BotConfig& bot, std::span<const TunedKey> keys, Rng rng)
      : above_{"above", {bot}}, below_{"below", {bot}}, pairing_(game, above_, below_) {
    const auto above = bot_settings(above_.partners[0].search);
    const auto below = bot_settings(below_.partners[0].search);
    for (const TunedKey& tuned : keys) {
      const double shift = shifts_.emplace_back(rng.below(2) == 0 ? tuned.step : -tuned.step);
      find_setting(above, tuned.name).parse(value_text(tuned, tuned.value + shift));
      find_setting(below, tuned.name).parse(value_text(tuned, tuned.value - shift));
    }
  }
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  const Pairing& pairing() const { return pairing_; }

  void learn(const GameRecord& record, double rate, std::span<TunedKey> keys) const {
    const Seat seat = static_cast<Seat>(record.number % pairing_.group_size());
    const double luck = record.luck.empty() ? 0 : record.luck[seat];
    const double lead =
        (pairing_.score(record) - luck - 1.0 / pairing_.teams) / pairing_.group_size();
    for (std::size_t i = 0; i < keys.size(); ++i) {
      TunedKey& key = keys[i];
      key.value = std::clamp(key.value + rate * lead * shifts_[i], key.low, key.high);
    }
  }

 private:
  Entrant above_;
  Entrant below_;
  Pairing pairing_;
  std::vector<double> shifts_;  // of `above_`, by key
};

}  // namespace

TunedKey TunedKey::parse(std::string_view text, const BotConfig& bot) {
  if (!searches_a_tree(bot.kind))
    refuse("only mcts and net have keys to tune, not {}", quote(bot.label));
  const auto equals = text.find('=');
  const std::string name = lowercase(trim(text.substr(0, equals)));
  std::vector<std::string> names;
  SearchSettings search = bot.search;
  for (const Setting& key : bot_settings(search)) {
    if (key.is<std::string>() || names.emplace_back(key.key) != name) continue;
    if (key.text() == "auto") refuse("{} is auto: give the bot a number to start from", name);
    const double start = parse_real(name, key.text(), key.low, key.high);
    const bool is_whole = key.is<int>();
    const double least = is_whole ? 1 : 1e-6;
    double step = std::max(std::abs(start) / 4, least);
    if (equals != std::string_view::npos) {
      step = parse_real("its step", trim(text.substr(equals + 1)), least, key.high - key.low);
    } else if (start == 0) {
      refuse("it starts at 0, so give it a step, as in {}={}", name, is_whole ? "4" : "0.1");
    }
    return {name, key.low, key.high, is_whole, start, step, start};
  }
  refuse("there is no such key to tune: the keys are {}", join(names, ", "));
}

double TunedKey::allowed(double wanted) const {
  const double within = std::clamp(wanted, low, high);
  return is_whole ? std::round(within) : within;
}

std::vector<TunedKey> tune(
    const AnyGame& game, const BotConfig& bot, std::vector<TunedKey> keys, std::int64_t games,
    const PlayOptions& options,
    const std::function<void(std::int64_t, std::span<const TunedKey>)>& progress) {
  const int group_size = game.facts().teams;
  const std::int64_t groups = (games + group_size - 1) / group_size;
  PlayOptions round = options;
  round.in_flight = in_flight_for(game, std::array{&bot}, options.threads,
                                  std::int64_t{groups_in_round} * group_size);
  std::vector<TunedKey> means = keys;
  int averaged = 0;
  for (std::int64_t first = 0; first < groups; first += groups_in_round) {
    const std::int64_t end = std::min(first + groups_in_round, groups);
    std::deque<Probe> probes;
    for (auto group = first; group < end; ++group)
      probes.emplace_back(game, bot, keys, Rng(hash_of(options.seed, Stream::tuning, group)));
    const auto probe_of = [&](std::int64_t number) -> const Probe& {
      return probes[number / group_size - first];
    };
    const double rate =
        first_rate / (1 + 2 * static_cast<double>(first) / static_cast<double>(groups));
    std::int64_t next = first * group_size;
    play_fixtures(
        game, round,
        [&]() -> std::optional<Fixture> {
          if (next == end * group_size) return std::nullopt;
          const std::int64_t number = next++;
          return Fixture{&probe_of(number).pairing(), number};
        },
        [&](const GameRecord& record) { probe_of(record.number).learn(record, rate, keys); });
    if (options.deadline.passed()) throw Interrupted();

    averaged = 2 * end > groups ? averaged + 1 : 0;
    for (std::size_t i = 0; i < keys.size(); ++i)
      means[i].value += (keys[i].value - means[i].value) / std::max(averaged, 1);
    progress(end * group_size, means);
  }
  return means;
}

std::string tuned_text(const BotConfig& bot, std::span<const TunedKey> keys) {
  Spec spec(bot.recipe.text);
  for (const TunedKey& tuned : keys) {
    spec.erase(tuned.name);
    spec.set(tuned.name, value_text(tuned, tuned.value));
  }
  return spec.text();
}

}  // namespace outback

#include "outback/selfplay/bots.hpp"

#include <algorithm>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/shipped.hpp"
#include "outback/selfplay/detail/outside_bot.hpp"
#include "outback/selfplay/jobs.hpp"
#include "outback/selfplay/training/run_folder.hpp"

namespace outback {
namespace {

constexpr int default_depth = 4;
constexpr int default_rollouts = 1000;
constexpr int default_net_sims = 400;
constexpr int most_megabytes = 65536;

constexpr Key ms_key{"ms", "", "milliseconds for each move"};
constexpr Key threads_key{"threads", "1", "threads that share the tree"};
constexpr Key memory_key{"mb", "256", "the tree stops growing at this many megabytes"};

const BotEntry& find_entry(const AnyGame& game, const Spec& spec) {
  std::vector<std::string_view> names;
  for (const auto entries : {game.facts().own_bots, bot_entries()}) {
    for (const BotEntry& entry : entries) {
      if (entry.name == spec.name()) return entry;
      names.push_back(entry.name);
    }
  }
  refuse("there is no such bot: the bots are {}", join(names, ", "));
}

void read_tree_keys(const Spec& spec, int fewest_sims, int default_sims, BotConfig& config) {
  config.budget.sims = spec.integer("sims", fewest_sims, most_sims);
  if (!config.budget.sims && !config.budget.ms) config.budget.sims = default_sims;
  SearchSettings& search = config.search;
  search.threads = static_cast<int>(spec.integer("threads", 1, most_threads).value_or(1));
  search.exploration = static_cast<float>(spec.real("c", 0.001, 1000).value_or(search.exploration));
  if (const auto mb = spec.integer("mb", 1, most_megabytes)) search.memory_bytes = *mb << 20;
}

std::uint64_t hash_weights(const Tensors& weights) {
  std::uint64_t hash = 0;
  for (const auto& [name, tensor] : weights) {
    for (const std::int32_t bits : tensor.values<std::int32_t>()) hash = hash_of(hash, bits);
  }
  return hash;
}

Model shipped_agent(const AnyGame& game, const Spec& spec) {
  if (spec.find("checkpoint")) refuse("checkpoint needs the path of a run folder");
  auto model = shipped_model(game.facts().signature);
  if (!model) {
    refuse(
        "no agent comes with {0}: run 'outback train {0} --out DIR --time 2m', then use "
        "net:path=DIR",
        game.facts().spec);
  }
  return std::move(*model);
}

Model named_model(const AnyGame& game, const Spec& spec) {
  constexpr std::array<std::string_view, 2> choices{"best", "latest"};
  const bool latest = spec.choice("checkpoint", choices) == 1;
  const auto path = spec.find("path");
  return path ? Model::load(find_model(*path, latest), game.facts().signature)
              : shipped_agent(game, spec);
}

// Replaces the keys that say where the model is with one that says what it is.
void load_network(const AnyGame& game, Spec& spec, BotConfig& config) {
  BotRecipe& recipe = config.recipe;
  const Model model = recipe.model ? Model::from_file(*recipe.model, game.facts().signature)
                                   : named_model(game, spec);
  if (!recipe.model) recipe.model = std::make_shared<TensorFile>(model.to_file());
  config.network = in_context("the model " + quote(spec.find("path").value_or("")),
                              [&] { return make_network(model, recipe.device); });
  spec.erase("path");
  spec.erase("checkpoint");
  spec.set("weights", formatted("{:016x}", hash_weights(model.weights)));
}

std::string identity_of(const Spec& spec) {
  auto entries = spec.entries();
  std::ranges::sort(entries);
  Spec sorted(spec.name());
  for (const auto& [key, value] : entries) {
    if (key != "name") sorted.set(key, value);
  }
  return sorted.text();
}

BotConfig read_bot(const AnyGame& game, const BotRecipe& recipe) {
  Spec spec(recipe.text);
  const BotEntry& entry = find_entry(game, spec);
  spec.check_keys(entry.keys);
  BotConfig config{
      .kind = entry.kind, .label = spec.find("name").value_or(spec.text()), .recipe = recipe};
  config.budget.ms = spec.real("ms", 0.001, longest_ms);
  switch (entry.kind) {
    case BotKind::random:
    case BotKind::greedy:
      break;
    case BotKind::alphabeta:
      if (!game.facts().has_formula) {
        refuse("it plays only games with nothing hidden: use greedy, mcts or net");
      }
      config.budget.depth = spec.integer("depth", 1, deepest_search);
      if (!config.budget.depth && !config.budget.ms) config.budget.depth = default_depth;
      break;
    case BotKind::mcts:
      config.search = rollout_search();
      read_tree_keys(spec, 1, default_rollouts, config);
      break;
    case BotKind::net:
      config.search = network_search(game.facts().hidden);
      read_tree_keys(spec, 0, default_net_sims, config);
      load_network(game, spec, config);
      break;
    case BotKind::ugi:
      config.budget.sims = spec.integer("nodes", 0, most_sims);
      config.ugi = UgiSettings::from(spec);
      ugi::require_start(game.facts(), config);
      break;
    case BotKind::own:
      config.budget.sims = spec.integer("sims", 0, most_sims);
      config.budget.depth = spec.integer("depth", 1, deepest_search);
      game.bot(config);  // its constructor checks the other keys
      break;
  }
  config.identity = identity_of(spec);
  return config;
}

}  // namespace

std::span<const BotEntry> bot_entries() {
  static const std::vector<BotEntry> entries{
      {BotKind::random, "random", "a uniform choice", {bot_name_key}},
      {BotKind::greedy, "greedy", "one ply of a fixed formula", {bot_name_key}},
      {BotKind::alphabeta,
       "alphabeta",
       "the same formula, searched; for games with nothing hidden",
       {{"depth", "4", "plies to search"}, ms_key, bot_name_key}},
      {BotKind::mcts,
       "mcts",
       "tree search with rollouts",
       {{"sims", "1000", "simulations for each move"},
        ms_key,
        threads_key,
        {"c", "3", "PUCT's exploration constant"},
        memory_key,
        bot_name_key}},
      {BotKind::net,
       "net",
       "tree search with a trained network",
       {{"path", "", "a model file or a run folder; without it, the shipped agent"},
        {"checkpoint", "best", "of a run folder: best or latest; in a tournament, also a count"},
        {"sims", "400", "simulations for each move; 0 is the network alone"},
        ms_key,
        threads_key,
        {"c", "1", "PUCT's exploration constant"},
        memory_key,
        bot_name_key}},
      {BotKind::ugi,
       "ugi",
       "an outside program that speaks UGI",
       {{"nodes", "", "nodes for each move"},
        ms_key,
        {"time", "", "a clock for the whole game: milliseconds, or a duration such as 10s"},
        {"inc", "0", "added to the clock after each move, likewise"},
        {"margin", "100", "allowed past a time limit, likewise"},
        {"timeout", "60s", "the longest wait for any other answer"},
        {"option.NAME", "", "sets one of the program's own options"},
        bot_name_key,
        {"cmd", "", "the command line, which is all the rest of the text"}}},
  };
  return entries;
}

BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device) {
  return parse_bot(game, BotRecipe{std::string(text), device});
}

BotConfig parse_bot(const AnyGame& game, const BotRecipe& recipe) {
  return in_context("the bot " + quote(recipe.text), [&] { return read_bot(game, recipe); });
}

// With no prior to go by, every move is a candidate.
SearchSettings rollout_search() { return {.candidates = 1024, .exploration = 3}; }

// In a hidden game every move is valued, and the policy is only a model of the other seats.
SearchSettings network_search(bool hidden_game) {
  if (hidden_game)
    return {.prior_weight = 0, .value_weight = 200, .first_value_weight = 24, .race_margin = 0.2F};
  return {.sims_per_candidate = 4};
}

}  // namespace outback

#include "outback/selfplay/bots/bots.hpp"

#include <algorithm>
#include <deque>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/jobs.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/shipped.hpp"
#include "outback/search/root/policy.hpp"
#include "outback/selfplay/bots/detail/outside_bot.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {
namespace {

constexpr int default_depth = 4;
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
  if (const auto mb = spec.integer("mb", 1, most_megabytes)) search.memory_bytes = *mb << 20;
  for (const SearchKey& key : search_keys()) {
    const std::string_view name = bot_key_name(key);
    if (const auto value = spec.find(name)) key.set(search, name, *value);
  }
  if (config.kind == BotKind::mcts && search.rollout_moves != 1)
    refuse("rollout_moves needs a network: a rollout's value would show a seat the others' hands");
  make_root_policy(search.root, false);  // refuses an unknown one
}

// A tree bot's own keys, then the search's, with these defaults.
std::vector<Key> tree_keys(std::vector<Key> keys, const SearchSettings& defaults) {
  static std::deque<std::string> texts;
  keys.insert(keys.end(), {ms_key, threads_key, memory_key});
  for (const SearchKey& key : search_keys()) {
    keys.push_back({bot_key_name(key), texts.emplace_back(key.text(defaults)), key.help});
  }
  keys.push_back(bot_name_key);
  return keys;
}

SearchSettings search_for(const AnyGame& game, bool is_sparse) {
  return is_sparse ? game.facts().sparse_search : network_search(game.facts().hidden);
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
  config.search = default_search(game, model);
  spec.erase("path");
  spec.erase("checkpoint");
  spec.set("weights", formatted("{:016x}", model.hash()));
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

BotConfig read_bot(const AnyGame& game, const BotRecipe& recipe,
                   std::shared_ptr<const Network> network = nullptr) {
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
      config.network = std::move(network);
      if (!config.network) {
        load_network(game, spec, config);
      } else if (spec.find("path") || spec.find("checkpoint")) {
        refuse("it has been given a network, so it takes no path or checkpoint");
      } else {
        config.search = search_for(game, !config.network->prefers_batches());
      }
      read_tree_keys(spec, 0, default_net_sims, config);
      config.search.batch = static_cast<int>(
          spec.integer("batch", 1, 1024).value_or(default_leaf_batch(*config.network)));
      break;
    case BotKind::ugi:
      config.budget.sims = spec.integer("nodes", 0, most_sims);
      config.budget.depth = spec.integer("depth", 1, deepest_search);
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
      {BotKind::mcts, "mcts", "tree search with rollouts",
       tree_keys({{"sims", "1000", "simulations for each move"}}, rollout_search())},
      {BotKind::net, "net", "tree search with a trained network",
       tree_keys(
           {{"path", "", "a model file or a run folder; without it, the shipped agent"},
            {"checkpoint", "best",
             "of a run folder: best or latest; in a tournament, also a count"},
            {"sims", "400", "simulations for each move; 0 is the network alone"},
            {"batch", "", "leaves evaluated at once; by default 16 for a deep network, else 1"}},
           network_search(false))},
      {BotKind::ugi,
       "ugi",
       "an outside program that speaks UGI",
       {{"nodes", "", "nodes for each move"},
        {"depth", "", "plies to search"},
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

SearchSettings default_search(const AnyGame& game, const Model& model) {
  SearchSettings search = search_for(game, model.shape.is_sparse());
  // A best response has learned the values of its own turns alone, and a search that does not know
  // its rival would talk it out of its traps. So it keeps to its policy, but for proofs.
  if (model.best_response && !game.facts().hidden) search.value_weight = 0.01F;
  return search;
}

int default_leaf_batch(const Network& network) { return network.prefers_batches() ? 16 : 1; }

BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device) {
  return parse_bot(game, BotRecipe{std::string(text), device});
}

BotConfig parse_bot(const AnyGame& game, const BotRecipe& recipe) {
  return in_context("the bot " + quote(recipe.text), [&] { return read_bot(game, recipe); });
}

BotConfig parse_bot(const AnyGame& game, std::string_view text,
                    std::shared_ptr<const Network> network) {
  return read_bot(game, {std::string(text)}, std::move(network));
}

BotConfig with_search_defaults(BotConfig bot, const SearchSettings& search, int sims) {
  Spec spec(bot.recipe.text);
  if (!spec.find("sims") && !spec.find("ms")) spec.set("sims", std::to_string(sims));
  for (const SearchKey& key : search_keys()) {
    if (!spec.find(bot_key_name(key))) spec.set(bot_key_name(key), key.text(search));
  }
  in_context("the bot " + quote(bot.label),
             [&] { read_tree_keys(spec, bot.kind == BotKind::mcts ? 1 : 0, sims, bot); });
  bot.recipe.text = spec.text();
  return bot;
}

std::string_view bot_key_name(const SearchKey& key) {
  return key.name == "exploration" ? "c" : key.name;
}

}  // namespace outback

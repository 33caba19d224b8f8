#include "outback/selfplay/bots/bots.hpp"

#include <algorithm>
#include <deque>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/models/shipped.hpp"
#include "outback/search/root/policy.hpp"
#include "outback/selfplay/bots/detail/outside_bot.hpp"
#include "outback/selfplay/bots/ugi/engine_files.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {
namespace {

constexpr int default_depth = 4;
constexpr int default_net_sims = 400;
constexpr int default_solver_nodes = 1'000'000;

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

void read_memory_key(const Spec& spec, BotConfig& config) {
  if (const auto mb = spec.integer("mb", 1, most_megabytes)) config.search.memory_bytes = *mb << 20;
}

void read_tree_keys(const Spec& spec, int fewest_sims, int default_sims, BotConfig& config) {
  config.budget.sims = spec.integer("sims", fewest_sims, most_sims);
  if (!config.budget.sims && !config.budget.ms) config.budget.sims = default_sims;
  SearchSettings& search = config.search;
  search.threads = static_cast<int>(spec.integer("threads", 1, most_threads).value_or(1));
  read_memory_key(spec, config);
  for (const Setting& setting : bot_settings(search)) {
    if (const auto value = spec.find(setting.key)) setting.parse(*value);
  }
  if (config.kind == BotKind::mcts) check_for_rollouts(search);
  make_root_policy(search.root, false);  // refuses an unknown one
}

// A tree bot's own keys, then the search's, with these defaults.
std::vector<Key> tree_keys(std::vector<Key> keys, SearchSettings defaults) {
  static std::deque<std::string> texts;
  keys.insert(keys.end(), {ms_key, threads_key, memory_key});
  for (const Setting& each : bot_settings(defaults))
    keys.push_back({texts.emplace_back(each.key), texts.emplace_back(each.text()), each.help});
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
  constexpr std::array<std::string_view, 3> choices{"auto", "best", "latest"};
  const auto choice = static_cast<RunNetwork>(spec.choice("checkpoint", choices).value_or(0));
  const auto path = spec.find("path");
  return path ? Model::load(find_model(*path, choice), game.facts().signature)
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

// A file that changes as the engine starts is one that it writes, and no part of what it is.
void try_engine(const AnyGame& game, Spec& spec, BotConfig& config) {
  config.ugi = UgiSettings::from(spec);
  Identity before;
  for (const auto& file : ugi::files_of(config.ugi)) before.add_file(file);
  if (config.recipe.tries_program) ugi::require_start(game.facts(), config);
  for (const auto& file : ugi::files_of(config.ugi)) config.identity.add_file(file);
  std::erase_if(config.identity.parts,
                [&](const auto& part) { return before.parts[part.first] != part.second; });
  if (const auto program = ugi::program_of(config.ugi); !program.empty())
    spec.set("program", file_digest(program));
}

std::string without_name(const Spec& spec) {
  auto entries = spec.entries();
  std::ranges::sort(entries);
  Spec sorted(spec.name());
  for (const auto& [key, value] : entries) {
    if (key != "name") sorted.set(key, value);
  }
  return sorted.text();
}

BotConfig read_bot(const AnyGame& game, const BotRecipe& recipe,
                   std::shared_ptr<const Network> network = nullptr, const Model* model = nullptr) {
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
    case BotKind::solver:
      require_solvable(game.facts());
      config.budget.sims = spec.integer("nodes", 1, most_sims);
      if (!config.budget.sims && !config.budget.ms) config.budget.sims = default_solver_nodes;
      read_memory_key(spec, config);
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
        config.search = model != nullptr ? default_search(game, *model)
                                         : search_for(game, config.network->traits.batch == 1);
      }
      read_tree_keys(spec, 0, default_net_sims, config);
      config.search.batch = static_cast<int>(
          spec.integer("batch", 1, 1024).value_or(default_leaf_batch(config.network->traits)));
      break;
    case BotKind::ugi:
      config.budget.sims = spec.integer("nodes", 0, most_sims);
      config.budget.depth = spec.integer("depth", 1, deepest_search);
      try_engine(game, spec, config);
      break;
    case BotKind::own:
      config.budget.sims = spec.integer("sims", 0, most_sims);
      config.budget.depth = spec.integer("depth", 1, deepest_search);
      game.bot(config);  // its constructor checks the other keys
      break;
  }
  config.identity.text = without_name(spec);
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
      {BotKind::solver,
       "solver",
       "exact proofs; for two players with nothing hidden",
       {{"nodes", "1000000", "positions to search for each move"},
        ms_key,
        {"mb", "256", "its table stops growing at this many megabytes"},
        bot_name_key}},
      {BotKind::mcts, "mcts", "tree search with rollouts",
       tree_keys({{"sims", "1000", "simulations for each move"}}, rollout_search())},
      {BotKind::net, "net", "tree search with a trained network",
       tree_keys(
           {{"path", "", "a model file or a run folder; without it, the shipped agent"},
            {"checkpoint", "auto",
             "of a run folder: latest, best, or auto for the one that train names; in a "
             "tournament, also a count"},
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

void require_solvable(const AnyGame::Facts& facts) {
  if (facts.can_solve()) return;
  refuse("{} cannot be solved: {}", facts.spec,
         facts.hidden ? "its result depends on hidden cards and on deals to come"
                      : formatted("a proof needs two players, and it has {}", facts.seats));
}

SearchSettings default_search(const AnyGame& game, const Model& model) {
  SearchSettings search = search_for(game, model.shape.is_sparse());
  // A best response has learned the values of its own turns alone, and a search that does not know
  // its rival would talk it out of its traps. So it keeps to its policy, but for proofs.
  if (model.best_response && !game.facts().hidden) search.value_weight = 0.01F;
  return search;
}

int default_leaf_batch(const Network::Traits& network) { return network.batch > 1 ? 16 : 1; }

InFlight in_flight_for(const AnyGame& game, const Network::Traits& network, GameDemand demand,
                       int threads) {
  const auto [leaves, sims, trees] = demand;
  // Sequential halving soon narrows to two moves. With hidden hands every move stays in the race.
  const int each_round = game.facts().hidden ? std::min(leaves, 8)
                         : sims > 0          ? std::min(leaves, 2)
                                             : 1;
  const bool is_shared = network.batcher != nullptr;
  const int wanted = (is_shared ? 2 * network.batch / threads : network.batch) / each_round;

  constexpr std::int64_t all_memory = std::int64_t{768} << 20;
  constexpr std::int64_t bytes_for_a_search = 128 << 10;
  constexpr std::int64_t bytes_for_a_node = 2 << 10;
  const std::int64_t each_game = trees * (bytes_for_a_search + sims * bytes_for_a_node);
  const std::int64_t fitting = all_memory / threads / each_game;
  return {static_cast<int>(std::max<std::int64_t>(std::min<std::int64_t>(wanted, fitting), 1)),
          is_shared};
}

InFlight in_flight_for(const AnyGame& game, std::span<const BotConfig* const> bots, int threads,
                       std::int64_t games) {
  InFlight most;
  std::int64_t most_sims_of_any = 0;
  for (const BotConfig* bot : bots) {
    // On one thread, a host's bot may count on seeing one game at a time.
    if (bot->budget.ms || bot->kind == BotKind::ugi ||
        (bot->make && !bot->network && threads == 1) || bot->search.threads > 1)
      return {};
    if (searches_a_tree(bot->kind))
      most_sims_of_any = std::max(most_sims_of_any, bot->budget.sims.value_or(0));
  }
  for (const BotConfig* bot : bots) {
    if (!bot->network) continue;
    const InFlight own =
        in_flight_for(game, bot->network->traits,
                      {bot->search.batch, most_sims_of_any, game.facts().seats}, threads);
    most = {std::max(most.games, own.games), most.overlaps || own.overlaps};
  }
  most.games =
      static_cast<int>(std::clamp<std::int64_t>((games + threads - 1) / threads, 1, most.games));
  return most;
}

BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device) {
  return parse_bot(game, BotRecipe{std::string(text), device});
}

BotConfig parse_bot(const AnyGame& game, const BotRecipe& recipe) {
  return in_context("the bot " + quote(recipe.text), [&] { return read_bot(game, recipe); });
}

BotConfig parse_bot(const AnyGame& game, std::string_view text,
                    std::shared_ptr<const Network> network, const Model* model) {
  return read_bot(game, {std::string(text)}, std::move(network), model);
}

std::vector<Spec::Entry> keys_in_force(const BotConfig& bot) {
  if (!searches_a_tree(bot.kind)) return {};
  std::vector<Spec::Entry> keys;
  if (bot.budget.sims) keys.emplace_back("sims", std::to_string(*bot.budget.sims));
  if (bot.budget.ms) keys.emplace_back("ms", formatted("{}", *bot.budget.ms));
  keys.emplace_back("threads", std::to_string(bot.search.threads));
  if (bot.kind == BotKind::net) keys.emplace_back("batch", std::to_string(bot.search.batch));
  SearchSettings search = bot.search;
  for (const Setting& each : bot_settings(search)) keys.emplace_back(each.key, each.text());
  return keys;
}

Identity identity_of(std::span<const BotConfig> partners) {
  Identity team;
  for (const BotConfig& bot : partners) {
    const bool first = &bot == partners.data();
    (team.text += first ? "" : " + ") += bot.identity.text;
    team.parts.insert(bot.identity.parts.begin(), bot.identity.parts.end());
    for (const auto& [key, value] : keys_in_force(bot))
      team.parts[formatted("{}key {}", first ? "" : "partner's ", key)] = value;
  }
  return team;
}

BotConfig with_search_defaults(BotConfig bot, SearchSettings search, int sims) {
  Spec spec(bot.recipe.text);
  if (!spec.find("sims") && !spec.find("ms")) spec.set("sims", std::to_string(sims));
  for (const Setting& each : bot_settings(search)) {
    if (!spec.find(each.key)) spec.set(each.key, each.text());
  }
  in_context("the bot " + quote(bot.label),
             [&] { read_tree_keys(spec, bot.kind == BotKind::mcts ? 1 : 0, sims, bot); });
  bot.recipe.text = spec.text();
  return bot;
}

std::vector<Setting> bot_settings(SearchSettings& search) {
  auto settings = search_keys(search);
  std::ranges::find(settings, "exploration", &Setting::key)->key = "c";
  return settings;
}

}  // namespace outback

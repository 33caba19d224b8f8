#pragma once

#include <memory>
#include <string>

#include "outback/engine/base/identity.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/inference/flight.hpp"
#include "outback/search/settings.hpp"
#include "outback/selfplay/bots/ugi/settings.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback {

inline constexpr int default_rollouts = 1000;

// All that another machine needs to make the same bot.
struct BotRecipe {
  std::string text;
  std::string device = "cpu";
  std::shared_ptr<const TensorFile> model{};  // in place of the one that the text names
  bool tries_program = true;  // whether an outside engine is started, to see that it answers
};

// A bot's text, checked, with its model loaded or its program tried: any number of instances can be
// made from it.
struct BotConfig {
  BotKind kind = BotKind::random;
  std::string label{};
  // Its settings, with what its model or its program holds in place of where that is.
  Identity identity{};
  Budget budget{};
  SearchSettings search{};
  std::shared_ptr<const Network> network{};
  UgiSettings ugi{};
  BotRecipe recipe{};
  // For a bot that its host program makes, such as a Python function.
  std::function<std::unique_ptr<AnyBot>()> make{};
  // With hidden hands, a tree bot's beliefs: about so many whole positions that fit the mover's
  // view.
  std::function<std::vector<std::shared_ptr<const AnyEpisode>>(const AnyEpisode&, int count)>
      worlds{};
};

// These throw an InputError that names the bot and the cause.
BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device = "cpu");
BotConfig parse_bot(const AnyGame& game, const BotRecipe& recipe);
// A `net` bot with this network, in place of one from a file. `model` is what it was made from.
BotConfig parse_bot(const AnyGame& game, std::string_view text,
                    std::shared_ptr<const Network> network, const Model* model = nullptr);

// A tree bot's budget and every search key, as its text would give them. None for any other bot.
std::vector<Spec::Entry> keys_in_force(const BotConfig& bot);
// Of one bot, or of a team's, with their keys in force: defaults can change between releases.
Identity identity_of(std::span<const BotConfig> partners);

// A tree bot, with these in place of the defaults for whichever keys its text leaves out.
BotConfig with_search_defaults(BotConfig bot, SearchSettings search, int sims);

// A search's settings as a bot's keys, among which `exploration` is `c`.
std::vector<Setting> bot_settings(SearchSettings& search);

// Throws an InputError that says why, unless `facts.can_solve()`.
void require_solvable(const AnyGame::Facts& facts);

// How `net` searches with this model, unless its keys say otherwise.
SearchSettings default_search(const AnyGame& game, const Model& model);

// For a search's `batch`. A larger one is quicker, but its leaves are chosen with less to go by.
int default_leaf_batch(const Network::Traits& network);

// As many as it takes to fill these bots' batches, within the memory that is allowed and their
// share of so many games. A seat on the clock, or a bot from outside, keeps a thread to itself.
InFlight in_flight_for(const AnyGame& game, std::span<const BotConfig* const> bots, int threads,
                       std::int64_t games = most_games);
// What a game in flight asks of a network, and of memory.
struct GameDemand {
  int leaves;         // the most in each of a search's rounds
  std::int64_t sims;  // in its largest search
  int trees;
};
InFlight in_flight_for(const AnyGame& game, const Network::Traits& network, GameDemand demand,
                       int threads);

}  // namespace outback

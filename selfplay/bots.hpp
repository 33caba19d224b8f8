#pragma once

#include <memory>
#include <string>

#include "outback/search/settings.hpp"
#include "outback/selfplay/any_game.hpp"
#include "outback/selfplay/ugi/settings.hpp"

namespace outback {

// All that another machine needs to make the same bot.
struct BotRecipe {
  std::string text;
  std::string device = "cpu";
  std::shared_ptr<const TensorFile> model{};  // in place of the one that the text names
};

// A bot's text, checked, with its model loaded or its program tried: any number of instances can be
// made from it.
struct BotConfig {
  BotKind kind = BotKind::random;
  std::string label{};
  // Equal for bots that play alike: the settings, and a hash of the weights in place of a path.
  std::string identity{};
  Budget budget{};
  SearchSettings search{};
  std::shared_ptr<const Network> network{};
  UgiSettings ugi{};
  BotRecipe recipe{};
};

// These throw an InputError that names the bot and the cause.
BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device = "cpu");
BotConfig parse_bot(const AnyGame& game, const BotRecipe& recipe);

// How `mcts` searches by default, and how `net` does.
SearchSettings rollout_search();
SearchSettings network_search(bool hidden_game);

}  // namespace outback

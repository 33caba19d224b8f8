#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "outback/search/settings.hpp"
#include "outback/selfplay/any_game.hpp"
#include "outback/selfplay/ugi/settings.hpp"

namespace outback {

enum class BotKind : std::uint8_t { random, greedy, alphabeta, mcts, net, ugi };

// A bot as the program lists it.
struct BotEntry {
  BotKind kind;
  std::string_view name;
  std::string_view summary;
  std::vector<Key> keys;
};

std::span<const BotEntry> bot_entries();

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
};

// Throws an InputError that names the bot and the cause.
BotConfig parse_bot(const AnyGame& game, std::string_view text, const std::string& device = "cpu");

// How `mcts` searches by default, and how `net` does.
SearchSettings rollout_search();
SearchSettings network_search(bool hidden_game);

}  // namespace outback

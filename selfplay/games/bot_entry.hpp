#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "outback/engine/base/spec.hpp"

namespace outback {

// An `own` bot is one that a program has added to a game, through game_entry().
enum class BotKind : std::uint8_t { random, greedy, alphabeta, solver, mcts, net, ugi, own };

constexpr bool searches_a_tree(BotKind kind) {
  return kind == BotKind::mcts || kind == BotKind::net;
}

// A bot as the program lists it.
struct BotEntry {
  BotKind kind;
  std::string_view name;
  std::string_view summary;
  std::vector<Key> keys;
};

// Every bot takes this.
inline constexpr Key bot_name_key{"name", "", "its label in results"};

// The bots that every game has.
std::span<const BotEntry> bot_entries();

}  // namespace outback

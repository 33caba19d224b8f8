#pragma once

// What ranks say to each other. Every rank but 0 is a hand. A hand says hello and is briefed. It
// then replies to orders until it is told farewell, and says that back.

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "outback/selfplay/match.hpp"

namespace outback::cluster {

struct Hello {
  std::string build;
  int threads = 1;
};

// Games between bots, at a Table.
struct TableBrief {
  std::string game;
  PlayOptions options;                                    // but for its threads and its deadline
  std::vector<std::pair<std::string, BotRecipe>> bots{};  // with their labels
};

// A run's self-play. Weights come before the first order.
struct TrainingBrief {
  std::string game;
  std::string settings;  // as TOML
  std::vector<std::string> openings;
  std::string device;
};

using Brief = std::variant<TableBrief, TrainingBrief>;

// How many orders to work on at once, under the brief that came before.
struct Start {
  int threads = 1;
};

struct Order {
  std::int64_t number = 0;  // of its first game
  int count = 1;
  // For a table.
  std::int64_t group = 0;
  std::vector<int> bots{};  // by seat, as places in the brief
  std::string transcript{};
  std::int64_t id = 0;
};

struct Reply {
  std::int64_t id = 0;
  double seconds = 0;
  std::vector<GameData> games;
};

struct Failure {
  enum class Kind : std::uint8_t { bad_input, interrupted, other };

  Kind kind = Kind::other;
  std::string cause;
};

struct Farewell {};

// A TensorFile is a model: the weights to play with from now on. Hello stays first, so that unlike
// builds can tell each other so.
using Message = std::variant<Hello, Brief, Start, TensorFile, Order, Reply, Failure, Farewell>;

std::shared_ptr<const std::string> pack(const Message& message);
Message unpack(std::string bytes);

}  // namespace outback::cluster

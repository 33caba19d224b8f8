#pragma once

// What ranks say to each other. Rank 0 coordinates, and the rest are workers. A worker says hello
// and is set up. It then replies to tasks until it is set up again, or is told farewell and says
// that back.

#include <cstdint>
#include <memory>
#include <string>
#include <variant>

#include "outback/nn/inference/flight.hpp"

namespace outback::cluster {

struct Hello {
  std::string build;
  int threads = 1;
};

// Which Service to start, and what to start it with.
struct Setup {
  std::string service;
  std::string bytes;
};

// How many tasks to work on at once.
struct Start {
  int threads = 1;
  InFlight in_flight{};
};

// News for the service, such as weights.
struct Update {
  std::string bytes;
};

struct Task {
  std::int64_t id = 0;
  std::string bytes;
};

struct Reply {
  std::int64_t id = 0;
  double seconds = 0;
  std::int64_t games = 0;
  std::string bytes;
};

struct Failure {
  enum class Kind : std::uint8_t { bad_input, interrupted, other };

  Kind kind = Kind::other;
  std::string cause;
};

struct Farewell {};

// Hello stays first, so that unlike builds can tell each other so.
using Message = std::variant<Hello, Setup, Start, Update, Task, Reply, Failure, Farewell>;

std::shared_ptr<const std::string> pack(const Message& message);
Message unpack(std::string bytes);

}  // namespace outback::cluster

#pragma once

#include <memory>

#include "outback/selfplay/cluster/messages.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback::cluster {

// A kind of work, as a rank other than 0 does it.
class Service {
 public:
  // As a Flight's task, but it ends by giving a reply, with its games and bytes. Throws Interrupted
  // if the deadline passes first.
  using Work = std::function<std::optional<Reply>(Questions&)>;

  virtual ~Service() = default;

  // From any thread. The work refers to this object.
  virtual Work begin(std::string task) = 0;
  // While that work goes on.
  virtual void update(std::string&& /*bytes*/) {}
};

struct ServiceEntry {
  std::string_view name;
  std::unique_ptr<Service> (*make)(std::span<const GameEntry> games, std::string setup,
                                   const Deadline& deadline);
};

}  // namespace outback::cluster

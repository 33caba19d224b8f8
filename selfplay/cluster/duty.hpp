#pragma once

#include <memory>

#include "outback/selfplay/cluster/messages.hpp"

namespace outback::cluster {

// What a brief has a hand do.
class Duty {
 public:
  // Plays an order, and returns no games if the deadline passes first.
  using Player = std::function<std::vector<GameData>(const Order&)>;

  virtual ~Duty() = default;

  // For one thread. It refers to this object.
  virtual Player player() = 0;
  // While players play.
  virtual void set_weights(TensorFile&& /*model*/) {}
};

std::unique_ptr<Duty> make_duty(std::span<const GameEntry> games, const Brief& brief,
                                const Deadline& deadline);

}  // namespace outback::cluster

#pragma once

// Self-play on other ranks, for both `train` and `selfplay`.

#include "outback/selfplay/cluster/coordinator.hpp"
#include "outback/selfplay/cluster/service.hpp"
#include "outback/selfplay/training/self_play/stream.hpp"

namespace outback {

extern const cluster::ServiceEntry self_play_service;

// In a training run, weights must be sent before the first task.
void set_up_self_play(cluster::Coordinator& coordinator, const AnyGame& game,
                      const SelfPlayPlan& plan, const std::string& device, InFlight in_flight);

std::shared_ptr<const std::string> pack_weights(const Model& model);
// In a training run, `count` games numbered from `first`. A stream plays on through many tasks, so
// it may return a few more, and with other numbers. Otherwise, the one game `first`.
std::string pack_self_play_task(std::int64_t first, int count);
// A reply: in a training run, and otherwise.
std::vector<PlayedGame> unpack_played_games(std::string reply);
GameData unpack_game(std::string reply);

}  // namespace outback

#pragma once

#include "outback/engine/billabong/game.hpp"
#include "outback/nn/features.hpp"

namespace outback {

template <>
struct Encoder<Billabong> {
  static FeatureLayout layout(const Billabong& game);
  static void encode(const Billabong& game, const Billabong::State& state, Seat viewer,
                     std::span<const Billabong::Move> moves, Query& query);
  static const std::string_view training_defaults;
};

}  // namespace outback

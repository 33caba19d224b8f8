#pragma once

#include "outback/engine/connect4/game.hpp"
#include "outback/nn/features.hpp"

namespace outback {

template <>
struct Encoder<Connect4> {
  static FeatureLayout layout(const Connect4& game);
  static void encode(const Connect4& game, const Connect4::State& state, Seat viewer,
                     std::span<const Connect4::Move> moves, Query& query);
  static const std::string_view training_defaults;
  static constexpr bool trusted = true;

  static DenseLayout dense_layout(const Connect4& game);
  static void observe(const Connect4& game, const Connect4::State& state, Seat viewer,
                      std::span<float> observation);
  static int action_index(const Connect4& /*game*/, const Connect4::State& /*state*/,
                          Connect4::Move column) {
    return column;
  }
};

}  // namespace outback

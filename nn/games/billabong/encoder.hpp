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
  static void tune(SearchSettings& search, const Billabong& game);
  static constexpr bool trusted = true;

  static DenseLayout dense_layout(const Billabong& game);
  static void observe(const Billabong& game, const Billabong::State& state, Seat viewer,
                      std::span<float> observation);
  static int action_index(const Billabong& game, const Billabong::State& state,
                          Billabong::Move move);
};

}  // namespace outback

#pragma once

#include "outback/engine/jackaroo/game.hpp"
#include "outback/nn/features.hpp"

namespace outback {

template <>
struct Encoder<Jackaroo> {
  static FeatureLayout layout(const Jackaroo& game);
  static void encode(const Jackaroo& game, const Jackaroo::State& state, Seat viewer,
                     std::span<const Jackaroo::Move> moves, Query& query);
  static const std::string_view training_defaults;
  static void tune(SearchSettings& search) { search.rollout_moves = 0; }
  static constexpr bool trusted = true;

  static DenseLayout dense_layout(const Jackaroo& game);
  static void observe(const Jackaroo& game, const Jackaroo::State& state, Seat viewer,
                      std::span<float> observation);
  static int action_index(const Jackaroo& game, const Jackaroo::State& state, Jackaroo::Move move);
};

}  // namespace outback

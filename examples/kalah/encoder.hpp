#pragma once

#include "kalah.hpp"
#include "outback/nn/features.hpp"

// What the network sees. There is no head start, since random games of Kalah reach an end.
template <>
struct outback::Encoder<Kalah> {
  static constexpr int counts = Kalah::seeds + 1;
  static constexpr Block holes{"holes", 2 * (Kalah::pits + 1) * counts};
  static constexpr Block lead = holes.then("lead", 2 * Kalah::seeds + 1);
  static constexpr Block sowing{"sowing", Kalah::pits * counts};

  static constexpr std::string_view training_defaults = "network.width = 64";

  static FeatureLayout layout(const Kalah& /*game*/) { return {{holes, lead}, {sowing}, "none"}; }

  static void encode(const Kalah& /*game*/, const Kalah::State& state, Seat viewer,
                     std::span<const Kalah::Move> moves, Query& query) {
    int hole = 0;
    for (const Seat seat : {viewer, 1 - viewer}) {
      for (const int count : state.sides[seat])
        query.features.push_back(holes(hole++ * counts + count));
    }
    query.features.push_back(lead(Kalah::seeds + Kalah::formula(state, viewer)));
    const auto set_move = query.move_setter<1>(moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i) {
      set_move(i, {sowing(moves[i] * counts + state.sides[viewer][moves[i]])}, 0);
    }
  }

  // What Python sees: each side's pits and store, the viewer's first.
  static DenseLayout dense_layout(const Kalah& /*game*/) {
    return {{2, Kalah::pits + 1}, Kalah::pits};
  }

  static void observe(const Kalah& /*game*/, const Kalah::State& state, Seat viewer,
                      std::span<float> observation) {
    auto next = observation.begin();
    for (const Seat seat : {viewer, 1 - viewer}) {
      for (const float count : state.sides[seat]) *next++ = count / Kalah::seeds;
    }
  }

  static int action_index(const Kalah& /*game*/, const Kalah::State& /*state*/, Kalah::Move pit) {
    return pit;
  }
};

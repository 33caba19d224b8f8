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
};

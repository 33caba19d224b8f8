#pragma once

#include <cassert>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "outback/nn/query.hpp"

namespace outback {

// A named stretch of an embedding table. Models store the list, and a released block never changes
// its meaning: a new idea gets a new block, at the end of its table.
struct Block {
  std::string_view name;
  int size;
  int offset = 0;

  constexpr int end() const { return offset + size; }
  constexpr Block then(std::string_view next_name, int next_size) const {
    return {next_name, next_size, end()};
  }
  constexpr Feature operator()(int index) const {
    assert(index >= 0 && index < size);
    return static_cast<Feature>(offset + index);
  }
};

struct FeatureLayout {
  std::vector<Block> position;
  std::vector<Block> move;
  std::string_view head_start;  // its formula and constants, since the weights correct just that
};

// Each game specialises this, in nn/GAME/encoder.hpp.
template <class G>
struct Encoder;

template <class G>
concept LearnableGame =
    Game<G> && requires(const G game, const typename G::State state, Seat viewer,
                        std::span<const typename G::Move> moves, Query query) {
      { Encoder<G>::layout(game) } -> std::same_as<FeatureLayout>;
      // The state shows only what the viewer can see. Any moves are the viewer's own.
      // Each move has one row from each block of the layout's move table, in order.
      // Answers are cached, so it must read nothing of the state that game.key() leaves out.
      Encoder<G>::encode(game, state, viewer, moves, query);
      // TOML: the training settings in which this game departs from the common defaults.
      { Encoder<G>::training_defaults } -> std::convertible_to<std::string_view>;
    };

// The one way in to an encoder, so that none is ever shown another seat's cards.
template <LearnableGame G>
void encode(const G& game, const typename G::State& state, Seat viewer,
            std::span<const typename G::Move> moves, Query& query, bool thorough = false) {
  query.reset(thorough);
  Encoder<G>::encode(game, as_seen_by(game, state, viewer), viewer, moves, query);
}

}  // namespace outback

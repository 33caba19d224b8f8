#pragma once

// Dense observations and numbered actions, for networks that are not Outback's own.

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "outback/nn/query.hpp"

namespace outback {

struct DenseLayout {
  std::vector<std::int64_t> shape;  // of one observation: planes or tokens first
  int actions = 0;

  std::size_t observation_size() const {
    return std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
  }
};

template <class G>
struct Encoder;

// An encoder may give these besides its sparse features. Once released, they keep their meaning.
template <class G>
concept DenseGame = Game<G> && requires(const G game, const typename G::State state, Seat viewer,
                                        typename G::Move move, std::span<float> observation) {
  { Encoder<G>::dense_layout(game) } -> std::same_as<DenseLayout>;
  // Writes every element, from 0 to 1. The state shows only what the viewer can see.
  Encoder<G>::observe(game, state, viewer, observation);
  // Below the layout's `actions`, and distinct among a position's legal moves.
  { Encoder<G>::action_index(game, state, move) } -> std::same_as<int>;
};

// The one way in, so that no encoder is ever shown another seat's cards.
template <DenseGame G>
void observe(const G& game, const typename G::State& state, Seat viewer,
             std::span<float> observation) {
  if constexpr (HiddenGame<G>) {
    Encoder<G>::observe(game, as_seen_by(game, state, viewer), viewer, observation);
  } else {
    Encoder<G>::observe(game, state, viewer, observation);
  }
}

// What goes with some Samples for a dense network. Observations are large, so each is made when it
// is wanted.
class DenseSamples {
 public:
  virtual ~DenseSamples() = default;

  // Sets the query's viewer and its dense inputs, but for the actions.
  virtual void encode(int sample, int history, Query& query) const = 0;
  virtual void observe(int sample, Seat seat, std::span<float> observation) const = 0;
  virtual int moves_left(int sample) const = 0;

  std::vector<std::int32_t> actions;  // for each of the samples' moves
  Values result{};
};

}  // namespace outback

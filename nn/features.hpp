#pragma once

#include <cassert>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/engine/episode.hpp"
#include "outback/nn/dense.hpp"
#include "outback/nn/query.hpp"
#include "outback/search/settings.hpp"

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

// Each game specialises this, in nn/games/GAME/encoder.hpp.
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

// How `net` searches this game with a sparse network. An encoder may give a `tune(SearchSettings&)`
// that changes the common defaults. It takes the game too if they depend on its options.
template <LearnableGame G>
SearchSettings sparse_search([[maybe_unused]] const G& game) {
  SearchSettings settings = network_search(HiddenGame<G>);
  if constexpr (requires { Encoder<G>::tune(settings); }) Encoder<G>::tune(settings);
  if constexpr (requires { Encoder<G>::tune(settings, game); }) Encoder<G>::tune(settings, game);
  return settings;
}

namespace detail {

bool is_within_limits(const Query& query, std::size_t moves);
// Sets the query's limits, and throws an InputError that says which it breaks.
void require_within_limits(Query& query, std::size_t moves, const FeatureLayout& layout,
                           std::string_view game);

template <Game G>
void encode_dense(const G& game, const typename G::State& state, Seat viewer,
                  std::span<const typename G::Move> moves, Query& query) {
  if constexpr (DenseGame<G>) {
    Query::Dense& dense = query.dense;
    if (dense.observation.empty())
      dense.observation.resize(Encoder<G>::dense_layout(game).observation_size());
    observe(game, state, viewer, dense.observation);
    dense.actions.resize(moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i)
      dense.actions[i] = Encoder<G>::action_index(game, state, moves[i]);
  } else {
    refuse("this network needs dense observations, and the encoder of {} gives none", G::name);
  }
}

}  // namespace detail

// Adds the last so many of these plies to a query that has been encoded for a dense network.
template <Game G>
void encode_history(const G& game, std::span<const Ply<G>> past, int count, Query& query) {
  if constexpr (DenseGame<G>) {
    const std::size_t size = query.dense.observation.size();
    past = past.last(std::min<std::size_t>(count, past.size()));
    query.dense.history.resize(past.size() * size);
    for (std::size_t i = 0; i < past.size(); ++i)
      observe(game, past[i].before, query.viewer,
              std::span(query.dense.history).subspan(i * size, size));
  }
}

// The one way in to an encoder, so that none is ever shown another seat's cards.
template <LearnableGame G>
void encode(const G& game, const typename G::State& state, Seat viewer,
            std::span<const typename G::Move> moves, Query& query, bool thorough = false) {
  query.reset(thorough);
  query.viewer = viewer;
  if (query.inputs != Query::Inputs::sparse) [[unlikely]] {
    detail::encode_dense(game, as_seen_by(game, state, viewer), viewer, moves, query);
    if (query.inputs == Query::Inputs::dense) return query.move_logits.resize(moves.size());
  }
  Encoder<G>::encode(game, as_seen_by(game, state, viewer), viewer, moves, query);
  // An encoder that passes the conformance suite can save this, with `trusted = true`.
  if constexpr (!requires { requires Encoder<G>::trusted; }) {
    if (!detail::is_within_limits(query, moves.size()))
      detail::require_within_limits(query, moves.size(), Encoder<G>::layout(game), G::name);
  }
}

}  // namespace outback

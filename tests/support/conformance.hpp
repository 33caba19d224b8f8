#pragma once

// The promises that every game makes, checked on one position or through one game.

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "outback/engine/playout.hpp"
#include "outback/engine/scene.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/signature.hpp"
#include "support/games.hpp"

namespace outback::test {

template <Game G>
void check_moves(const G& game, const typename G::State& state) {
  const std::string position = game.position_text(state);
  SCOPED_TRACE(game.spec() + " " + position);
  ASSERT_EQ(game.position_text(game.parse_position(position)), position);
  ASSERT_EQ(game.key(game.parse_position(position)), game.key(state));
  ASSERT_FALSE(game.picture(state).empty());

  MoveList<G> moves;
  game.legal_moves(state, moves);
  ASSERT_LE(moves.size(), G::max_moves);
  ASSERT_EQ(moves.empty(), is_over(game, state) || awaits_deal(game, state));

  std::set<std::string> results;
  std::set<std::int32_t> actions;
  for (const auto move : moves) {
    const std::string text = game.move_text(state, move);
    ASSERT_TRUE(results.insert(game.position_text(after(game, state, move))).second) << text;
    ASSERT_TRUE(actions.insert(game.action(state, move)).second) << text;
    ASSERT_TRUE(game.parse_move(state, text) == move) << text;
  }
  std::set<std::string> reference;
  for (const auto move : game.reference_moves(state)) {
    reference.insert(game.position_text(after(game, state, move)));
  }
  ASSERT_EQ(results, reference);
}

// A path starts at one of its seat's pieces, unless it adds one, and the last ends at one, unless
// that piece leaves the board.
template <ShownGame G>
void check_paths(const G& game, const typename G::State& state, typename G::Move move) {
  SCOPED_TRACE(game.position_text(state) + " " + game.move_text(state, move));
  const Scene before = game.scene(state);
  const Scene later = game.scene(after(game, state, move));
  const auto holds = [](const Scene& scene, Seat seat, const std::string& place) {
    return std::ranges::any_of(scene.pieces, [&](const Scene::Piece& piece) {
      return piece.seat == seat && piece.place == place;
    });
  };
  const auto paths = game.paths(state, move);
  if (paths.empty()) {
    ASSERT_TRUE(std::ranges::equal(before.pieces, later.pieces, {}, &Scene::Piece::place,
                                   &Scene::Piece::place));
  }
  for (const Path& path : paths) {
    ASSERT_EQ(holds(before, path.seat, path.places.front()), path.places.size() > 1);
  }
  if (!paths.empty() && later.pieces.size() >= before.pieces.size()) {
    ASSERT_TRUE(holds(later, paths.back().seat, paths.back().places.back()));
  }
}

template <LearnableGame G>
void check_features(const G& game, const typename G::State& state) {
  const Signature signature = signature_of(game);
  MoveList<G> moves;
  game.legal_moves(state, moves);
  Query query;
  encode(game, state, game.turn(state), moves, query, game.key(state) % 2 == 0);
  ASSERT_LE(query.features.size(), most_features);
  for (const Feature feature : query.features) ASSERT_LT(feature, signature.feature_count);
  ASSERT_EQ(query.move_logits.size(), moves.size());
  ASSERT_EQ(query.move_features.size(), moves.size() * signature.move_blocks());
  for (const Feature feature : query.move_features)
    ASSERT_LT(feature, signature.move_feature_count);
}

// A view hides the other seats' hands, and samples are whole states that it cannot tell apart.
template <HiddenGame G>
void check_view(const G& game, const Episode<G>& episode, Rng& rng) {
  const View<G> view = episode.view();
  const std::string seen = game.position_text(view.now());
  ASSERT_TRUE(game.knows(view.now(), view.seat()));
  typename G::Sampler sampler;
  sampler.observe(game, view.origin(), view.history());
  const auto sample = sampler.sample(rng);
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    ASSERT_TRUE(game.knows(sample, seat));
    const bool just_dealt = view.history().empty();
    ASSERT_FALSE(just_dealt && seat != view.seat() && game.knows(view.now(), seat));
  }
  ASSERT_EQ(game.position_text(as_seen_by(game, sample, view.seat())), seen);
  ASSERT_EQ(game.key(as_seen_by(game, sample, view.seat())), game.key(view.now()));
  ASSERT_EQ(game.position_text(game.parse_position(seen)), seen);
  ASSERT_NO_THROW(game.parse_position(game.position_text(sample)));
}

// Plays a mix of random and greedy moves to the end.
template <LearnableGame G>
void check_game(const G& game, std::uint64_t seed) {
  Rng rng(seed);
  Episode<G> episode(game, seed % 2 == 0 ? game.start(rng) : game.opening(rng));
  MoveList<G> moves;
  while (!is_over(game, episode.state())) {
    ASSERT_LT(episode.moves().size(), 10'000) << "the game does not end";
    episode.deal_if_due(seed);
    ASSERT_NO_FATAL_FAILURE(check_moves(game, episode.state()));
    ASSERT_NO_FATAL_FAILURE(check_features(game, episode.state()));
    if constexpr (HiddenGame<G>) {
      ASSERT_NO_FATAL_FAILURE(check_view(game, episode, rng));
    }
    game.legal_moves(episode.state(), moves);
    const auto move =
        rng.below(4) == 0 ? rng.pick(moves) : greedy_move(game, episode.state(), moves, rng);
    if constexpr (ShownGame<G>) {
      ASSERT_NO_FATAL_FAILURE(check_paths(game, episode.state(), move));
    }
    episode.play(move);
  }
  const Result result = game.result(episode.state());
  ASSERT_TRUE(result == drawn || (result >= 0 && result < game.teams()));
  game.legal_moves(episode.state(), moves);
  ASSERT_TRUE(moves.empty());
}

// The defaults, then each key with each value that it accepts among the words of its help and a
// small number, then mixtures of those.
template <Game G>
std::vector<G> under_every_option() {
  std::vector<G> games{game_with<G>()};
  std::vector<std::pair<std::string, std::string>> options;
  for (const Key& key : G::keys) {
    std::string help = std::string(key.help) + " 7";
    std::ranges::replace_if(help, [](char c) { return c == ',' || c == '`' || c == ':'; }, ' ');
    for (const auto word : words(help)) {
      const std::string option = formatted("{}={}", key.name, word);
      if (word == key.fallback) {
        EXPECT_EQ(game_with<G>(option).spec(), G::name) << "the default of " << key.name;
      } else if (refusal([&] { games.push_back(game_with<G>(option)); }) == refusal([] {})) {
        options.emplace_back(key.name, word);
      }
    }
  }
  Rng rng(1);
  for (int mixture = 0; mixture < 4 && !options.empty(); ++mixture) {
    Spec spec(G::name);
    for (int i = 0; i < 5; ++i) {
      const auto [key, value] = rng.pick(options);
      spec.set(key, value);
    }
    games.emplace_back(spec);
  }
  return games;
}

}  // namespace outback::test

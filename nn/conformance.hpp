#pragma once

// The promises that every game makes, checked through seeded games. It needs no test framework:
//
//   int main() { return outback::conformance::run<MyGame>(); }

#include <algorithm>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/episode.hpp"
#include "outback/engine/playout.hpp"
#include "outback/engine/scene.hpp"
#include "outback/nn/models/signature.hpp"

namespace outback::conformance {

// What each check throws.
class BrokenPromise : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

namespace detail {

// Makes promises about one position, and names it if one is broken.
template <Game G>
auto promises_at(const G& game, const typename G::State& state) {
  return [&game, state](bool kept, std::string_view promise, std::string_view move = {}) {
    if (kept) return;
    throw BrokenPromise(formatted("{}, at {}{}{}: {}", game.spec(),
                                  quote(game.position_text(state)),
                                  move.empty() ? "" : ", the move ", move, promise));
  };
}

template <Game G>
typename G::State after(const G& game, typename G::State state, typename G::Move move) {
  game.play(state, move);
  return state;
}

}  // namespace detail

template <Game G>
void check_moves(const G& game, const typename G::State& state) {
  const auto require = detail::promises_at(game, state);
  const std::string position = game.position_text(state);
  const auto read = game.parse_position(position);
  require(game.position_text(read) == position, "a position's text must read back");
  require(game.key(read) == game.key(state), "a position must read back with the same key");
  require(!game.picture(state).empty(), "there must be a picture");

  MoveList<G> moves;
  game.legal_moves(state, moves);
  require(moves.size() <= G::max_moves, "there must be at most max_moves moves");
  require(moves.empty() == (is_over(game, state) || awaits_deal(game, state)),
          "there must be moves exactly when the game is not over and awaits no deal");

  std::set<std::string> results;
  std::set<std::int32_t> actions;
  for (const auto move : moves) {
    const std::string text = game.move_text(state, move);
    require(results.insert(game.position_text(detail::after(game, state, move))).second,
            "no other move may lead to the same position", text);
    require(actions.insert(game.action(state, move)).second, "no other move may have its action",
            text);
    require(game.parse_move(state, text) == move, "its text must read back", text);
  }
  std::set<std::string> reference;
  for (const auto move : game.reference_moves(state)) {
    reference.insert(game.position_text(detail::after(game, state, move)));
  }
  require(results == reference, "legal_moves and reference_moves must lead to the same positions");
}

template <ShownGame G>
void check_paths(const G& game, const typename G::State& state, typename G::Move move) {
  const auto require = detail::promises_at(game, state);
  const std::string text = game.move_text(state, move);
  const Scene before = game.scene(state);
  const Scene later = game.scene(detail::after(game, state, move));
  const auto holds = [](const Scene& scene, Seat seat, const std::string& place) {
    return std::ranges::any_of(scene.pieces, [&](const Scene::Piece& piece) {
      return piece.seat == seat && piece.place == place;
    });
  };
  const auto paths = game.paths(state, move);
  require(!paths.empty() || std::ranges::equal(before.pieces, later.pieces, {},
                                               &Scene::Piece::place, &Scene::Piece::place),
          "with no path, no piece may move", text);
  for (const Path& path : paths) {
    require(holds(before, path.seat, path.places.front()) == (path.places.size() > 1),
            "a path must start at one of its seat's pieces, unless it adds one", text);
  }
  require(paths.empty() || later.pieces.size() < before.pieces.size() ||
              holds(later, paths.back().seat, paths.back().places.back()),
          "the last path must end at a piece, unless that leaves the board", text);
}

template <LearnableGame G>
void check_features(const G& game, const typename G::State& state) {
  const auto require = detail::promises_at(game, state);
  const FeatureLayout layout = Encoder<G>::layout(game);
  MoveList<G> moves;
  game.legal_moves(state, moves);
  Query query;
  try {
    encode(game, state, game.turn(state), moves, query, game.key(state) % 2 == 0);
    outback::detail::require_within_limits(query, moves.size(), layout, G::name);
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

template <DenseGame G>
void check_dense(const G& game, const typename G::State& state) {
  const auto require = detail::promises_at(game, state);
  const DenseLayout layout = Encoder<G>::dense_layout(game);
  const auto read = game.parse_position(game.position_text(state));
  const auto seen_by = [&](const typename G::State& position, Seat viewer, float before) {
    std::vector<float> observation(layout.observation_size() + 1, before);
    observe(game, position, viewer, std::span(observation).first(layout.observation_size()));
    require(observation.back() == before, "an observation must keep to its shape");
    observation.pop_back();
    return observation;
  };
  for (Seat viewer = 0; viewer < game.seats(); ++viewer) {
    const auto observation = seen_by(state, viewer, -1);
    require(std::ranges::all_of(observation, [](float value) { return value >= 0 && value <= 1; }),
            "every element of an observation must be written, from 0 to 1");
    require(observation == seen_by(read, viewer, 2),
            "a position must read back with the same observations");
  }

  MoveList<G> moves;
  game.legal_moves(state, moves);
  std::set<int> taken;
  for (const auto move : moves) {
    const std::string text = game.move_text(state, move);
    const int index = Encoder<G>::action_index(game, state, move);
    require(index >= 0 && index < layout.actions, "its action_index must be within the layout",
            text);
    require(taken.insert(index).second, "no other move may have its action_index", text);
    const auto view = as_seen_by(game, read, game.turn(state));
    require(Encoder<G>::action_index(game, view, game.parse_move(read, text)) == index,
            "its action_index must follow from the mover's view, as text", text);
  }
}

// A view hides the other seats' hands, and samples are whole states that it cannot tell apart.
template <HiddenGame G>
void check_view(const G& game, const Episode<G>& episode, Rng& rng) {
  const auto require = detail::promises_at(game, episode.state());
  const View<G> view = episode.view();
  const std::string seen = game.position_text(view.now());
  require(game.knows(view.now(), view.seat()), "a view must show its own hand");
  typename G::Sampler sampler;
  sampler.observe(game, view.origin(), view.history());
  const auto sample = sampler.sample(rng);
  for (Seat seat = 0; seat < game.seats(); ++seat) {
    require(game.knows(sample, seat), "a sample must show every hand");
    require(!view.history().empty() || seat == view.seat() || !game.knows(view.now(), seat),
            "just after a deal, a view must hide the other hands");
  }
  const auto sample_seen = as_seen_by(game, sample, view.seat());
  require(game.position_text(sample_seen) == seen && game.key(sample_seen) == game.key(view.now()),
          "a sample must look like the view that it was drawn for");
  require(game.position_text(game.parse_position(seen)) == seen, "a view's text must read back");
  game.parse_position(game.position_text(sample));
}

// Plays a mix of random and greedy moves to the end.
template <LearnableGame G>
void check_game(const G& game, std::uint64_t seed) {
  Rng rng(seed);
  Episode<G> episode(game, seed % 2 == 0 ? game.start(rng) : game.opening(rng));
  MoveList<G> moves;
  while (!is_over(game, episode.state())) {
    detail::promises_at(game, episode.state())(episode.moves().size() < 10'000,
                                               "the game must end");
    episode.deal_if_due(seed);
    check_moves(game, episode.state());
    check_features(game, episode.state());
    if constexpr (DenseGame<G>) check_dense(game, episode.state());
    if constexpr (HiddenGame<G>) check_view(game, episode, rng);
    game.legal_moves(episode.state(), moves);
    const auto move =
        rng.below(4) == 0 ? rng.pick(moves) : greedy_move(game, episode.state(), moves, rng);
    if constexpr (ShownGame<G>) check_paths(game, episode.state(), move);
    episode.play(move);
  }
  const auto require = detail::promises_at(game, episode.state());
  const Result result = game.result(episode.state());
  require(result == drawn || (result >= 0 && result < game.teams()),
          "a result must be a team or a draw");
  game.legal_moves(episode.state(), moves);
  require(moves.empty(), "a game that is over must have no moves");
}

// The defaults, then each key with each value that it accepts among the words of its help and a
// small number, then mixtures of those.
template <Game G>
std::vector<G> under_every_option() {
  std::vector<G> games{G(Spec(G::name))};
  std::vector<Spec::Entry> options;
  for (const Key& key : G::keys) {
    std::string help = std::string(key.help) + " 7";
    std::ranges::replace_if(help, [](char c) { return c == ',' || c == '`' || c == ':'; }, ' ');
    for (const auto word : words(help)) {
      Spec spec(G::name);
      spec.set(key.name, std::string(word));
      if (word == key.fallback) {
        if (G(spec).spec() != G::name)
          throw BrokenPromise(formatted("spec() must leave out the default of {}", key.name));
        continue;
      }
      try {
        games.emplace_back(spec);
        options.emplace_back(key.name, word);
      } catch (const InputError&) {
        continue;  // the word is not a value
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

// The whole suite. Returns how many games it played.
template <LearnableGame G>
int check() {
  const std::vector<G> games = under_every_option<G>();
  int played = 0;
  for (const G& game : games) {
    if (G(Spec(game.spec())).spec() != game.spec())
      throw BrokenPromise(quote(game.spec()) + " must read back");
    for (std::uint64_t seed = 0; seed < 2 + 40 / games.size(); ++seed, ++played)
      check_game(game, seed);
  }
  return played;
}

// The same as a program: it prints the outcome, and returns an exit status.
template <LearnableGame G>
int run() {
  try {
    const int played = check<G>();
    std::cout << G::name << " kept every promise in " << played << " games\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace outback::conformance

#pragma once

// How much a game's deals favoured each seat. docs/method.md has the method.

#include <algorithm>

#include "outback/engine/episode.hpp"
#include "outback/nn/inference/net_evaluator.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback::detail {

template <LearnableGame G>
  requires HiddenGame<G>
class DealLuck {
 public:
  using State = typename G::State;

  DealLuck(const G& game, const DealJudges& judges) : game_(game), judges_(judges) {}

  // In points, by seat. Each term is a deal's worth less that of other deals from the same
  // position, so its mean is zero whoever is playing. The first deal is left out, since every side
  // of a group gets to hold each of its hands.
  std::vector<double> of(const Episode<G>& episode, std::uint64_t seed) {
    const bool exact = std::ranges::all_of(std::span(judges_.seats).first(game_.seats()),
                                           &DealJudges::StandIn::is_exact);
    const int other_deals = exact ? 8 : 32;
    const int playouts = exact ? 1 : 16;
    constexpr double weight = 0.9;  // any is unbiased, and this leaves the least variance
    std::vector<double> luck(game_.seats());
    const auto add = [&](const Values& values, double share) {
      for (Seat seat = 0; seat < game_.seats(); ++seat)
        luck[seat] += weight * share * values[seat] / 2;
    };
    const auto rounds = episode.rounds();
    for (std::size_t round = 1; round < rounds.size(); ++round) {
      State before = rounds[round - 1].origin;
      for (auto ply = rounds[round - 1].first_ply; ply < rounds[round].first_ply; ++ply)
        game_.play(before, episode.moves()[ply]);
      Rng rng(hash_of(seed, round));
      for (int i = 0; i < other_deals; ++i) {
        State dealt = before;
        game_.deal(dealt, rng);
        add(play_out(dealt, Rng(rng.next())), -1.0 / other_deals);
      }
      for (int i = 0; i < playouts; ++i)
        add(play_out(rounds[round].origin, Rng(rng.next())), 1.0 / playouts);
    }
    return luck;
  }

 private:
  // To the end of the deal.
  Values play_out(State state, Rng rng) {
    Seat mover = 0;
    while (!is_over(game_, state) && !game_.awaits_deal(state)) {
      mover = game_.turn(state);
      game_.play(state, likely_move(state, rng));
    }
    return values(*judges_.value, state, mover);
  }

  typename G::Move likely_move(const State& state, Rng& rng) {
    MoveList<G> moves;
    game_.legal_moves(state, moves);
    if (moves.size() == 1) return moves[0];
    const Seat mover = game_.turn(state);
    const DealJudges::StandIn& stand_in = judges_.seats[mover];
    constexpr double doubt = 0.06;  // the bot may well have chosen a move that is this much worse
    FixedVector<double, G::max_moves> worth;
    for (const auto move : moves) {
      State next = state;
      game_.play(next, move);
      worth.push_back(values(*stand_in.network, next, mover)[mover] +
                      (stand_in.is_exact ? 0 : doubt * rng.uniform()));
    }
    return moves[static_cast<int>(std::ranges::max_element(worth) - worth.begin())];
  }

  Values values(const Network& network, const State& state, Seat viewer) {
    if (is_over(game_, state)) return values_of(game_, game_.result(state));
    encode(game_, state, viewer, {}, question_.query);
    network.evaluate_one(question_);
    return question_.answer.values;
  }

  G game_;
  DealJudges judges_;
  Question question_;
};

}  // namespace outback::detail

#pragma once

// The typed inner loops of the benchmarks. A unit takes a few milliseconds.

#include <bit>
#include <memory>
#include <vector>

#include "outback/search/plan/planner.hpp"
#include "outback/selfplay/bots/detail/bot_adapter.hpp"

namespace outback::detail {

// Every position with a choice in it, from seeded `greedy` games, shuffled. There are too many for
// a branch predictor to learn.
template <Game G>
std::vector<typename G::State> typical_positions(const G& game, std::uint64_t seed) {
  constexpr std::size_t wanted = 8192;
  std::vector<typename G::State> positions;
  Rng rng(seed);
  MoveList<G> moves;
  while (positions.size() < wanted) {
    Episode<G> episode(game, game.opening(rng));
    while (!is_over(game, episode.state()) && positions.size() < wanted) {
      episode.deal_if_due(rng.next());
      episode.view().fresh_moves(game, moves);
      if (moves.size() > 1) positions.push_back(episode.state());
      episode.play(greedy_move(game, episode.state(), moves, rng));
    }
  }
  rng.shuffle(positions);
  return positions;
}

template <Game G>
Workload playout_workload(const G& game, bool counts_plies, std::uint64_t seed) {
  return [=](std::uint64_t unit) {
    constexpr int plies_in_unit = 20'000;
    Rng rng(hash_of(seed, unit));
    Work work;
    for (int plies = 0; plies < plies_in_unit;) {
      const auto start = GreedyPlayoutGame<G> ? game.opening(rng) : game.start(rng);
      const Playout playout = play_out(game, start, rng);
      plies += playout.plies;
      work.count += counts_plies ? playout.plies : 1;
      work.signature = work.signature * golden_gamma + playout.plies * 8 + playout.result;
    }
    return work;
  };
}

// Lists the moves; then encodes, from Engine::features on; then infers, at Engine::evals.
template <LearnableGame G>
Workload position_workload(const G& game, Engine part,
                           const std::shared_ptr<const Network>& network, std::uint64_t seed) {
  return
      [=, positions = typical_positions(game, seed), question = Question()](std::uint64_t) mutable {
        Work work{.count = std::ssize(positions)};
        Query& query = question.query;
        if (network) query.inputs = network->traits.inputs;
        MoveList<G> moves;
        for (const auto& state : positions) {
          game.legal_moves(state, moves);
          std::uint64_t outcome = moves.size();
          if (part != Engine::movegen) {
            encode(game, state, game.turn(state), moves, query);
            if (!query.features.empty())
              outcome = query.features[query.features.size() / 2] + query.features.size();
          }
          if (part == Engine::evals) {
            network->evaluate_one(question);
            outcome = std::bit_cast<std::uint32_t>(question.answer.values[0]);
          }
          work.signature = work.signature * golden_gamma + outcome;
        }
        return work;
      };
}

template <LearnableGame G, class E>
Workload search_workload(const G& game, const SearchSettings& settings, const E& evaluator,
                         Budget budget, const std::vector<typename G::State>& positions,
                         std::uint64_t seed) {
  return [=, bot = std::make_shared<TreeBot<G, E>>(game, settings, evaluator)](std::uint64_t unit) {
    const auto& state = positions[unit % positions.size()];
    Rng rng(hash_of(seed, unit));
    const auto decision = bot->decide(Episode<G>(game, state).view(), budget, rng);
    const auto value = std::bit_cast<std::uint32_t>(decision.values.value_or(Values())[0]);
    return Work{decision.sims, hash_of(game.action(state, decision.move), decision.sims, value)};
  };
}

template <Game G>
Workload solver_workload(const G& game, std::uint64_t seed) {
  return [=, positions = typical_positions(game, seed)](std::uint64_t unit) {
    const auto& state = positions[unit % positions.size()];
    Rng rng(hash_of(seed, unit));
    const auto decision =
        SolverBot<G>(game).decide(Episode<G>(game, state).view(), {.sims = 20'000}, rng);
    return Work{decision.sims, hash_of(game.action(state, decision.move), decision.sims,
                                       preference(decision.proven))};
  };
}

template <PlannableGame G>
Workload plan_workload(const G& game, std::uint64_t seed) {
  return [=](std::uint64_t unit) {
    Rng rng(hash_of(seed, unit));
    const auto solitaire = game.solitaire(game.opening(rng));
    Work work{.count = 1};
    auto position = solitaire.start();
    for (const auto move : find_plan<G>(solitaire, {.width = 100}).moves) {
      position = solitaire.after(position, move);
      work.signature = hash_of(work.signature, solitaire.key(position));
    }
    return work;
  };
}

template <LearnableGame G>
Workload make_workload(const G& game, Engine part, const std::shared_ptr<const Network>& network,
                       std::uint64_t seed) {
  if (part == Engine::playouts || part == Engine::plies) {
    return playout_workload(game, part == Engine::plies, seed);
  }
  if constexpr (!HiddenGame<G>) {
    if (part == Engine::solver) return solver_workload(game, seed);
  }
  if constexpr (PlannableGame<G>) {
    if (part == Engine::plans) return plan_workload(game, seed);
  }
  if (part == Engine::net_sims) {
    const auto settings =
        network->traits.batch > 1 ? network_search(HiddenGame<G>) : sparse_search(game);
    return search_workload(game, settings, NetEvaluator(game, network), {.sims = 400},
                           typical_positions(game, seed), seed);
  }
  if (part == Engine::sims) {
    // From openings, where every simulation has a whole rollout to play and little is proven.
    Rng rng(seed);
    std::vector<typename G::State> openings(256);
    for (auto& opening : openings) opening = game.opening(rng);
    const bool long_rollouts = HiddenGame<G> || GreedyPlayoutGame<G>;
    return search_workload(game, rollout_search(), RolloutEvaluator(game),
                           {.sims = long_rollouts ? 500 : 10'000, .analyse = true}, openings, seed);
  }
  return position_workload(game, part, network, seed);
}

}  // namespace outback::detail

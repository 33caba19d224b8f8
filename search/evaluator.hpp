#pragma once

#include <concepts>
#include <span>

#include "outback/engine/playout.hpp"
#include "outback/search/settings.hpp"

namespace outback {

// A position that the search wants judged.
template <Game G>
struct Leaf {
  // In a hidden game this is a sample. Logits choose moves, and so do values where
  // `rollout_moves` is above 1. They must come from the viewer's side alone, or the search will
  // count on cards that the seat cannot see.
  typename G::State state;
  Seat viewer;
  MoveList<G> moves;  // those to give logits for; none if only values are wanted
  bool wants_values;
  bool is_root = false;         // there is one in a search, so it is worth more time
  bool is_second_look = false;  // so is a node that has had many visits

  bool is_thorough() const { return is_root || is_second_look; }
};

struct Evaluation {
  Values values{};
  std::span<const float> logits{};  // one for each of the leaf's moves, or none for a uniform prior
};

// An evaluator belongs to one thread. Its logits last until its next call.
template <class E, class G>
concept Evaluator = std::copyable<E> && requires(E evaluator, const Leaf<G>& leaf, Rng& rng) {
  { evaluator.evaluate(leaf, rng) } -> std::same_as<Evaluation>;
};

// One that is quicker on many leaves at once. It takes them as a list, and calls
// answer(index, evaluation) for each.
template <class E, class G>
concept BatchEvaluator =
    Evaluator<E, G> && requires(E evaluator, std::span<const Leaf<G>* const> leaves,
                                void (*answer)(std::size_t, const Evaluation&)) {
      evaluator.evaluate_all(leaves, answer);
    };

// One playout, and no opinion about moves.
template <Game G>
class RolloutEvaluator {
 public:
  explicit RolloutEvaluator(const G& game, const SearchSettings& settings = {})
      : game_(game), horizon_(settings.rollout_horizon) {}

  Evaluation evaluate(const Leaf<G>& leaf, Rng& rng) const {
    if (!leaf.wants_values) return {};
    const auto [result, plies] = play_out(game_, leaf.state, rng);
    Values values = values_of(game_, result);
    if constexpr (RepeatingGame<G>) {
      // A sooner win counts for more. Far ahead every move wins, and it could dawdle into the draw.
      for (float& value : values) value /= 1 + static_cast<float>(plies) / horizon_;
    }
    return {values};
  }

 private:
  G game_;
  float horizon_;
};

}  // namespace outback

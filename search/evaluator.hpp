#pragma once

#include <concepts>
#include <span>

#include "outback/engine/episode.hpp"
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
  std::vector<Ply<G>> past{};  // for an evaluator with a history(): at least so many, if there were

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

// One that can take many leaves at once, and let them wait for their answers.
template <class E, class G>
concept BatchEvaluator =
    Evaluator<E, G> &&
    requires(E evaluator, std::span<const Leaf<G>* const> leaves, std::size_t leaf) {
      // Whether even a single leaf should wait, for a batch that other searches share.
      { evaluator.likes_batches() } -> std::same_as<bool>;
      // True if the answers are not all known yet. Its owner then gets them, or answer_now() does.
      { evaluator.ask(leaves) } -> std::same_as<bool>;
      evaluator.answer_now();
      { evaluator.answer(leaf) } -> std::same_as<Evaluation>;
    };

// One playout, and no opinion about moves.
template <Game G>
class RolloutEvaluator {
 public:
  explicit RolloutEvaluator(G game) : game_(std::move(game)) {}

  Evaluation evaluate(const Leaf<G>& leaf, Rng& rng) const {
    if (!leaf.wants_values) return {};
    const auto [result, plies] = play_out(game_, leaf.state, rng);
    Values values = values_of(game_, result);
    if constexpr (RepeatingGame<G>) {
      // A sooner win counts for more. Far ahead every move wins, and it could dawdle into the draw.
      constexpr float plies_for_half = 512;
      for (float& value : values) value /= 1 + static_cast<float>(plies) / plies_for_half;
    }
    return {values};
  }

 private:
  G game_;
};

}  // namespace outback

#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "outback/engine/game.hpp"

namespace outback::detail {

// One seat's choice among a few moves, by the value of the position after each.
template <Game G>
class Shortlist {
 public:
  using Move = typename G::Move;

  // Takes the `most` moves with the highest logits, or the first so many if there are no logits.
  void open(const typename G::State& state, const MoveList<G>& moves, std::span<const float> logits,
            int most) {
    before_ = state;
    best_value_ = std::numeric_limits<float>::lowest();
    FixedVector<int, G::max_moves> order;
    order.resize(moves.size());
    std::iota(order.begin(), order.end(), 0);
    left_.resize(std::min(most, moves.size()));
    if (!logits.empty()) {
      std::ranges::partial_sort(order, order.begin() + left_.size(), std::greater(),
                                [&](int move) { return logits[move]; });
    }
    for (int i = 0; i < left_.size(); ++i) left_[i] = moves[order[i]];
    best_ = left_[0];
  }

  void close() { left_.clear(); }
  bool is_open() const { return !left_.empty(); }
  const typename G::State& before() const { return before_; }
  // The move that is to be valued now.
  Move next() const { return left_[left_.size() - 1]; }

  void take(float value) {
    if (value >= best_value_) best_ = next();
    best_value_ = std::max(best_value_, value);
    left_.grow(-1);
  }

  Move best() const { return best_; }

 private:
  typename G::State before_;
  MoveList<G> left_;
  Move best_{};
  float best_value_ = 0;
};

}  // namespace outback::detail

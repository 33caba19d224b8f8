#include "outback/search/root/race.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace outback {

void Race::start(const RootMoves& root, std::optional<std::int64_t> /*sims*/) {
  running_ = root.size();
  visits_ = 0;
  order_.resize(running_);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, std::greater(), [&](int move) { return root.prior_score(move); });
}

RootPolicy::Phase Race::next_phase(const RootMoves& root) {
  if (visits_ > 0) drop_trailing_moves(root);
  constexpr int growth_parts = 16;  // each round adds one part in this
  visits_ += std::max<std::int64_t>(1, visits_ / growth_parts);
  return {std::span(order_).first(running_), visits_};
}

void Race::drop_trailing_moves(const RootMoves& root) {
  running_ = std::min(root.rank(order_, running_), root.settings().race_moves);
  const int leader = order_[0];
  const auto trails = [&](int move) {
    // By the lesser count, since another thread may not have reported a move's simulations yet.
    const auto weight = static_cast<float>(std::min(root.weight(leader), root.weight(move)));
    return (root.value(leader) - root.value(move)) * std::sqrt(weight) >
           root.settings().race_margin;
  };
  while (running_ > 2 && trails(order_[running_ - 1])) --running_;
}

}  // namespace outback

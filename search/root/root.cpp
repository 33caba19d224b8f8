#include "outback/search/root/root.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <tuple>

namespace outback {

void Root::start(const SearchSettings& settings, const RootMoves::Position& position,
                 std::optional<std::int64_t> sims, Rng& rng) {
  moves_.start(settings, position, rng);
  claimed_.assign(position.moves, 0);
  phase_ = {};
  deepest_phase_ = 0;
  sims_left_ = sims.value_or(std::numeric_limits<std::int64_t>::max());
  if (sims_left_ > 0) policy_->start(moves_, sims);
}

std::optional<int> Root::furthest_behind() const {
  const auto move =
      std::ranges::min_element(phase_.moves, {}, [&](int each) { return claimed_[each]; });
  if (move == phase_.moves.end() || claimed_[*move] >= phase_.visits) return std::nullopt;
  return *move;
}

std::optional<Root::Assignment> Root::claim(bool owes_results) {
  if (moves_.is_won() || sims_left_ == 0) return std::nullopt;
  std::optional<int> move;
  while (!(move = furthest_behind())) {
    if (owes_results && policy_->waits_for_results()) return std::nullopt;
    deepest_phase_ = std::max(deepest_phase_, phase_.visits);
    phase_ = policy_->next_phase(moves_);
  }
  // Leaves of different moves do not affect each other. Those of one move are turned aside by
  // virtual losses, which is harmless only in a subtree that is much larger than their number.
  constexpr int visits_for_each_leaf = 12;
  const std::int64_t visits = moves_.visits(*move);
  if (owes_results && policy_->waits_for_results() &&
      claimed_[*move] - visits > visits / visits_for_each_leaf)
    return std::nullopt;
  // Several at once keep a subtree in cache. Few at first keep the moves level, in case of a stop.
  // In a batch, each simulation needs a walker of its own.
  const std::int64_t most_at_once = moves_.settings().batch > 1 ? 1 : 64;
  const std::int64_t first = claimed_[*move];
  const auto count = std::min({phase_.visits - first, sims_left_, 1 + first / 2, most_at_once});
  claimed_[*move] += count;
  sims_left_ -= count;
  return Assignment{*move, first, static_cast<int>(count)};
}

// A repeat is played only if the best new move is worse, whatever their priors.
int Root::best() const {
  const int best = best_before(moves_.size());
  if (best < moves_.first_repeat()) return best;
  const int fresh = best_before(moves_.first_repeat());
  // Once those that were tried have all lost, the position's own value says little of the rest.
  const bool is_doubtful = moves_.visits(fresh) == 0 &&
                           std::ranges::any_of(std::views::iota(0, moves_.first_repeat()),
                                               [&](int move) { return moves_.loses(move); });
  return is_doubtful || moves_.loses(fresh) || moves_.value(fresh) < moves_.value(best) ? best
                                                                                        : fresh;
}

// Proofs come first. Then only moves that were searched as far as the last finalists can win,
// since the others' values are less sure.
int Root::best_before(int end) const {
  const auto all = std::views::iota(0, end);
  const auto visits = [&](int move) { return moves_.visits(move); };
  std::int64_t enough = std::max<std::int64_t>(deepest_phase_, 1);
  if (!phase_.moves.empty())
    enough = std::max(enough, visits(std::ranges::min(phase_.moves, {}, visits)));
  std::int64_t most = 0;
  for (const int move : all) most = std::max(most, moves_.loses(move) ? 0 : visits(move));
  enough = std::min(enough, most);
  return std::ranges::max(all, {}, [&](int move) {
    return std::tuple(moves_.proof(move).rank(moves_.team()), visits(move) >= enough,
                      moves_.score(move));
  });
}

std::optional<Values> Root::expected_values(std::span<const float> policy) const {
  if (moves_.is_won()) return moves_.values(best());
  Values sum{};
  float weight = 0;
  for (int move = 0; move < moves_.size(); ++move) {
    const auto after = moves_.values(move);
    if (!after) continue;
    for (Seat seat = 0; seat < max_seats; ++seat) sum[seat] += policy[move] * (*after)[seat];
    weight += policy[move];
  }
  if (weight == 0) return moves_.evaluation();
  for (float& value : sum) value /= weight;
  return sum;
}

std::optional<Proven> Root::proven() const {
  for (int move = 0; move < moves_.size() && !moves_.is_won(); ++move) {
    if (!moves_.proven(move)) return std::nullopt;
  }
  return moves_.proven(best());
}

}  // namespace outback

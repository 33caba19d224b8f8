#pragma once

#include <memory>
#include <vector>

#include "outback/search/root/policy.hpp"

namespace outback {

// Hands out the simulations that a root policy asks for, and chooses the move.
class Root {
 public:
  // Simulations of one move, handed to a thread together. A move's are numbered from 0.
  struct Assignment {
    int move = -1;
    std::int64_t first = 0;
    int count = 0;
  };

  explicit Root(std::unique_ptr<RootPolicy> policy) : policy_(std::move(policy)) {}

  void start(const SearchSettings& settings, const RootMoves::Position& position,
             std::optional<std::int64_t> sims, Rng& rng);

  // Nothing once the budget is spent or a win is proven. A caller that still owes results may also
  // get nothing until it has reported them.
  std::optional<Assignment> claim(bool owes_results = false);
  void report(int move, const RootMoves::Findings& findings) { moves_.add(move, findings); }

  const RootMoves& moves() const { return moves_; }
  int best() const;
  // Of the position, when its tried moves are played by `policy`.
  std::optional<Values> expected_values(std::span<const float> policy) const;
  // Of the position. A draw or a loss holds only if the root has every legal move.
  std::optional<Proven> proven() const;

 private:
  std::optional<int> furthest_behind() const;
  int best_before(int end) const;

  std::unique_ptr<RootPolicy> policy_;
  RootMoves moves_;
  RootPolicy::Phase phase_;
  std::vector<std::int64_t> claimed_;  // by move
  std::int64_t sims_left_ = 0;
  std::int64_t deepest_phase_ = 0;  // the most visits that a finished phase asked for
};

}  // namespace outback

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "outback/nn/query.hpp"

namespace outback {

// Positions with their targets, as columns. One type serves a game's samples, a batch and a shard.
struct Samples {
  // Sample i has features[feature_offsets[i]] up to features[feature_offsets[i + 1]].
  std::vector<std::int32_t> feature_offsets{0};
  std::vector<Feature> features;
  // max_seats to a sample, by team from the viewer's. A target is all zero where there is none.
  std::vector<float> team_logits;
  std::vector<float> score_targets;

  // Likewise for moves. A sample without a policy target has none.
  std::vector<std::int32_t> move_offsets{0};
  std::vector<Feature> move_features;  // equally many to each move
  std::vector<float> move_logits;
  std::vector<float> policy_targets;

  int size() const { return static_cast<int>(feature_offsets.size()) - 1; }
  std::size_t features_per_move() const {
    return move_logits.empty() ? 0 : move_features.size() / move_logits.size();
  }
  void clear();

  // With targets of zero, for the caller to fill in.
  void add(const Query& query);
  void add(const Samples& from, int first, int count);
  void prefetch(int index) const;

  std::span<float> last_score_target() { return std::span(score_targets).last(max_seats); }
  std::span<float> last_policy_target() {
    return std::span(policy_targets).subspan(move_offsets[size() - 1]);
  }

  bool operator==(const Samples&) const = default;
};

}  // namespace outback

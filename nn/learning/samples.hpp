#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "outback/nn/dense.hpp"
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

  // Only for a network that needs it, and never stored or copied with some of the samples.
  std::shared_ptr<const DenseSamples> dense{};

  // For each sample, how many more times than once it stands in the replay window.
  std::vector<float> repeats{};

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

// A column of numbers in Samples, under its name in a shard.
struct SampleColumn {
  enum class Rows : std::uint8_t { samples, moves };

  std::string_view name;
  std::vector<float> Samples::* values;
  Rows rows;
  int width;

  // Where a sample's values begin, or for the last one's successor, where they all end.
  std::size_t offset(const Samples& samples, int index) const {
    return std::size_t{1} * width * (rows == Rows::moves ? samples.move_offsets[index] : index);
  }
  bool is_target() const { return name.starts_with("target."); }
};

// Batches, shards and messages between ranks all go by this list. To learn one more target, give it
// a member above and a line here, and fill it in where Trajectory::data() does the others. It is
// zero until then, and in shards from before it.
inline constexpr std::array sample_columns{
    SampleColumn{"seen.team_logits", &Samples::team_logits, SampleColumn::Rows::samples, max_seats},
    SampleColumn{"seen.move_logits", &Samples::move_logits, SampleColumn::Rows::moves, 1},
    SampleColumn{"target.scores", &Samples::score_targets, SampleColumn::Rows::samples, max_seats},
    SampleColumn{"target.policy", &Samples::policy_targets, SampleColumn::Rows::moves, 1},
    SampleColumn{"target.repeats", &Samples::repeats, SampleColumn::Rows::samples, 1},
};

}  // namespace outback

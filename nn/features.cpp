#include "outback/nn/features.hpp"

#include "outback/engine/base/error.hpp"

namespace outback {
namespace {

int rows_needed(std::span<const Feature> features) {
  return features.empty() ? 0 : std::ranges::max(features) + 1;
}

// The learner gives each block of the move table to a thread of its own.
bool keeps_to_blocks(const Query& query) {
  const auto& ends = query.limits.move_block_ends;
  for (std::size_t i = 0; i < query.move_features.size(); ++i) {
    const std::size_t block = i % ends.size();
    const int row = query.move_features[i];
    if (row >= ends[block] || (block > 0 && row < ends[block - 1])) return false;
  }
  return true;
}

}  // namespace

void refuse_more_features() {
  refuse("an encoder gave a position over {} features, which is the most", most_features);
}

bool detail::is_within_limits(const Query& query, std::size_t moves) {
  return rows_needed(query.features) <= query.limits.features &&
         rows_needed(query.move_features) <= query.limits.move_features &&
         query.move_logits.size() == moves &&
         query.move_features.size() == moves * query.limits.move_block_ends.size() &&
         keeps_to_blocks(query);
}

void detail::require_within_limits(Query& query, std::size_t moves, const FeatureLayout& layout,
                                   std::string_view game) {
  query.limits = {layout.position.back().end(), layout.move.back().end()};
  for (const Block& block : layout.move) query.limits.move_block_ends.push_back(block.end());
  const auto require_rows = [&](std::string_view table, int needed, int rows) {
    if (needed > rows)
      refuse("the encoder of {} gave row {} of its {} table, which has {} rows", game, needed - 1,
             table, rows);
  };
  require_rows("position", rows_needed(query.features), query.limits.features);
  require_rows("move", rows_needed(query.move_features), query.limits.move_features);
  if (is_within_limits(query, moves)) return;
  refuse(
      "the encoder of {} gave {} logits and {} rows for {} moves: each needs a logit, and a row "
      "from each of {} blocks, in order",
      game, query.move_logits.size(), query.move_features.size(), moves, layout.move.size());
}

}  // namespace outback

#include "outback/nn/samples.hpp"

namespace outback {
namespace {

template <class T, class Items>
void append(std::vector<T>& column, const Items& items) {
  column.insert(column.end(), items.begin(), items.end());
}

template <class T>
void append(std::vector<T>& column, const std::vector<T>& from, std::size_t begin, std::size_t end,
            std::size_t stride = 1) {
  append(column, std::span(from).subspan(begin * stride, (end - begin) * stride));
}

void append_offsets(std::vector<std::int32_t>& offsets, const std::vector<std::int32_t>& from,
                    int first, int end) {
  const std::int32_t shift = offsets.back() - from[first];
  for (int i = first; i < end; ++i) offsets.push_back(from[i + 1] + shift);
}

}  // namespace

void Samples::clear() {
  feature_offsets.resize(1);
  move_offsets.resize(1);
  features.clear();
  move_features.clear();
  for (auto* column : {&team_logits, &score_targets, &move_logits, &policy_targets})
    column->clear();
}

void Samples::add(const Query& query) {
  append(features, query.features);
  feature_offsets.push_back(static_cast<std::int32_t>(features.size()));
  append(team_logits, query.team_logits);
  score_targets.resize(team_logits.size());
  append(move_features, query.move_features);
  append(move_logits, query.move_logits);
  policy_targets.resize(move_logits.size());
  move_offsets.push_back(static_cast<std::int32_t>(move_logits.size()));
}

void Samples::add(const Samples& from, int first, int count) {
  const int end = first + count;
  append_offsets(feature_offsets, from.feature_offsets, first, end);
  append(features, from.features, from.feature_offsets[first], from.feature_offsets[end]);
  append(team_logits, from.team_logits, first, end, max_seats);
  append(score_targets, from.score_targets, first, end, max_seats);

  const auto first_move = from.move_offsets[first];
  const auto end_move = from.move_offsets[end];
  append_offsets(move_offsets, from.move_offsets, first, end);
  append(move_features, from.move_features, first_move, end_move, from.features_per_move());
  append(move_logits, from.move_logits, first_move, end_move);
  append(policy_targets, from.policy_targets, first_move, end_move);
}

void Samples::prefetch(int index) const {
  const std::ptrdiff_t first_move = move_offsets[index];
  __builtin_prefetch(features.data() + feature_offsets[index]);
  __builtin_prefetch(team_logits.data() + std::ptrdiff_t{index} * max_seats);
  __builtin_prefetch(score_targets.data() + std::ptrdiff_t{index} * max_seats);
  __builtin_prefetch(move_features.data() + first_move * features_per_move());
  __builtin_prefetch(move_logits.data() + first_move);
  __builtin_prefetch(policy_targets.data() + first_move);
}

}  // namespace outback

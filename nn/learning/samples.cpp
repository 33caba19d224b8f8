#include "outback/nn/learning/samples.hpp"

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
  for (const SampleColumn& column : sample_columns) (this->*column.values).clear();
}

void Samples::add(const Query& query) {
  append(features, query.features);
  feature_offsets.push_back(static_cast<std::int32_t>(features.size()));
  append(team_logits, query.team_logits);
  append(move_features, query.move_features);
  append(move_logits, query.move_logits);
  move_offsets.push_back(static_cast<std::int32_t>(move_logits.size()));
  for (const SampleColumn& column : sample_columns)
    (this->*column.values).resize(column.offset(*this, size()));
}

void Samples::add(const Samples& from, int first, int count) {
  const int end = first + count;
  append_offsets(feature_offsets, from.feature_offsets, first, end);
  append(features, from.features, from.feature_offsets[first], from.feature_offsets[end]);
  append_offsets(move_offsets, from.move_offsets, first, end);
  append(move_features, from.move_features, from.move_offsets[first], from.move_offsets[end],
         from.features_per_move());
  for (const SampleColumn& column : sample_columns)
    append(this->*column.values, from.*column.values, column.offset(from, first),
           column.offset(from, end));
}

void Samples::prefetch(int index) const {
  __builtin_prefetch(features.data() + feature_offsets[index]);
  __builtin_prefetch(move_features.data() + move_offsets[index] * features_per_move());
  for (const SampleColumn& column : sample_columns)
    __builtin_prefetch((this->*column.values).data() + column.offset(*this, index));
}

}  // namespace outback

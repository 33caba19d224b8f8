#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <hwy/highway.h>

#include "outback/nn/inference/sparse_rows.hpp"

namespace outback::sparse {

// An embedding table whose weights are all small whole multiples of one step, as
// scripts/quantise-model leaves them. Adding rows is bound by the cache's bandwidth. 16-bit
// integers need half of that, and their sums are exact.
class QuantisedEmbedding {
 public:
  // Nothing, unless it would hold every weight exactly.
  static std::optional<QuantisedEmbedding> of(std::span<const float> weights, int width) {
    float largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight));
    int exponent = 0;
    std::frexp(largest, &exponent);
    const float step = std::ldexp(1.0F, exponent - weight_bits);
    const auto is_whole = [&](float weight) { return weight / step == std::trunc(weight / step); };
    if (!std::ranges::all_of(weights, is_whole)) return std::nullopt;
    QuantisedEmbedding table(weights.size(), width, step);
    std::ranges::transform(weights, table.rows_.data(),
                           [&](float weight) { return static_cast<std::int16_t>(weight / step); });
    return table;
  }

  // As sum_embeddings().
  void sum(const float* bias, bool squared, std::span<const Feature> features,
           float* hidden) const {
    in_chunks<2 * widest_chunk>(width_, [&]<int Size>(int first) {
      const float* start = bias + first;
      auto left = features;
      do {
        const auto group = left.first(std::min(left.size(), rows_at_once));
        add_rows<Size>(rows_.data() + first, group, start, hidden + first);
        start = hidden + first;
        left = left.subspan(group.size());
      } while (!left.empty());
    });
    in_chunks<widest_chunk>(width_, [&]<int Size>(int first) {
      chunk_at<Size>(hidden + first) = activated<Size>(chunk_at<Size>(hidden + first), squared);
    });
  }

 private:
  static constexpr int weight_bits = 10;
  // So many cannot overflow.
  static constexpr std::size_t rows_at_once = 1 << (15 - weight_bits);

  QuantisedEmbedding(std::size_t size, int width, float step)
      : width_(width), step_(step), rows_(size) {}

  template <int Size>
  void add_rows(const std::int16_t* columns, std::span<const Feature> features, const float* start,
                float* sums) const {
    namespace hn = hwy::HWY_NAMESPACE;
    constexpr hn::CappedTag<std::int16_t, Size> tag;
    constexpr hn::RepartitionToWide<decltype(tag)> wide;
    constexpr hn::RebindToFloat<decltype(wide)> real;
    constexpr int lanes = hn::MaxLanes(tag);

    std::array<hn::Vec<decltype(tag)>, Size / lanes> steps;
    steps.fill(hn::Zero(tag));
    for (const Feature feature : features) {
      const std::int16_t* row = row_of(columns, width_, feature);
      HWY_UNROLL(16)
      for (int i = 0; i < Size / lanes; ++i)
        steps[i] = hn::Add(steps[i], hn::Load(tag, row + i * lanes));
    }
    HWY_UNROLL(16)
    for (const auto each : steps) {
      for (const auto half : {hn::PromoteLowerTo(wide, each), hn::PromoteUpperTo(wide, each)}) {
        hn::Store(
            hn::MulAdd(hn::ConvertTo(real, half), hn::Set(real, step_), hn::Load(real, start)),
            real, sums);
        start += lanes / 2;
        sums += lanes / 2;
      }
    }
  }

  int width_;
  float step_;  // a power of two
  Aligned<std::int16_t> rows_;
};

}  // namespace outback::sparse

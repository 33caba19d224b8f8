#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <hwy/highway.h>

#include "outback/engine/base/parallel_for.hpp"
#include "outback/nn/inference/sparse_rows.hpp"

namespace outback::sparse {

// An embedding table whose weights are all small whole multiples of one step. Adding rows is bound
// by the cache's bandwidth. 16-bit integers need half of that, and their sums are exact.
class QuantisedEmbedding {
 public:
  QuantisedEmbedding(std::size_t size, int width) : size_(size), width_(width), rows_(size) {}

  // Nothing, unless it would hold every weight exactly.
  static std::optional<QuantisedEmbedding> of(std::span<const float> weights, int width) {
    QuantisedEmbedding table(weights.size(), width);
    table.round(weights.data(), serial_for);
    if (!std::ranges::equal(table.weights(), weights)) return std::nullopt;
    return table;
  }

  // Takes the nearest to each weight.
  void round(const float* weights, const ParallelFor& parallel_for) {
    constexpr std::size_t range = 16384;
    std::vector<float> largest((size_ + range - 1) / range);
    const auto for_each_range = [&](auto work) {
      parallel_for(static_cast<int>(largest.size()), [&](int i) {
        work(i, Eigen::ArrayXf::Map(weights + i * range, std::min(range, size_ - i * range)));
      });
    };
    for_each_range([&](int i, const auto& some) { largest[i] = some.abs().maxCoeff(); });
    int exponent = 0;
    std::frexp(std::ranges::max(largest), &exponent);
    step_ = std::ldexp(1.0F, std::clamp(exponent, -100, 100) - weight_bits);
    for_each_range([&](int i, const auto& some) {
      const float scale = 1 / step_;
      std::ranges::transform(some, rows_.data() + i * range, [scale](float weight) {
        constexpr float most = (1 << weight_bits) - 1;
        return static_cast<std::int16_t>(
            std::rint(std::max(-most, std::min(most, weight * scale))));
      });
    });
  }

  std::vector<float> weights() const {
    std::vector<float> all(rows_.data(), rows_.data() + size_);
    for (float& weight : all) weight *= step_;
    return all;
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

  std::size_t size_;
  int width_;
  float step_ = 1;  // a power of two
  Aligned<std::int16_t> rows_;
};

}  // namespace outback::sparse

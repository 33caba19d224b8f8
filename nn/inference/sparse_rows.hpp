#pragma once

// Arithmetic on the rows of the sparse architecture's tables, for playing and for learning.

#include <span>
#include <vector>

#include <Eigen/Core>

#include "outback/nn/models/model.hpp"
#include "outback/nn/query.hpp"

namespace outback::sparse {

// Widths are known only at run time, so the work goes in chunks that stay in registers.
template <int Size>
using Chunk = Eigen::Array<float, Size, 1>;

// Eight registers.
inline constexpr int widest_chunk = 8 * EIGEN_MAX_STATIC_ALIGN_BYTES / sizeof(float);

template <int Size>
auto chunk_at(const float* first) {
  return Eigen::Map<const Chunk<Size>, Eigen::Aligned16>(first);
}
template <int Size>
auto chunk_at(float* first) {  // NOLINT(readability-non-const-parameter): the map writes to it
  return Eigen::Map<Chunk<Size>, Eigen::Aligned16>(first);
}

// Calls work<Size>(first) on chunks that cover [0, width), as large as possible.
template <int Size, class Work>
void in_chunks(int width, Work work, int first = 0) {
  for (; first + Size <= width; first += Size) work.template operator()<Size>(first);
  if constexpr (Size > Shape::head_step) in_chunks<Size / 2>(width, work, first);
}

template <class Float>
Float* row_of(Float* table, int width, std::ptrdiff_t index) {
  return table + index * width;
}

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Numbers that start on a cache line.
template <class Number>
class Aligned {
 public:
  explicit Aligned(std::size_t count = 0) : lines_(count / Line().size() + 1) {}

  Number* data() { return lines_.data()->data(); }
  const Number* data() const { return lines_.data()->data(); }

 private:
  struct alignas(64) Line : std::array<Number, 64 / sizeof(Number)> {};

  std::vector<Line> lines_;
};
using AlignedFloats = Aligned<float>;

template <int Size>
Chunk<Size> activated(const Chunk<Size>& sum, bool squared) {
  Chunk<Size> hidden = sum.max(0.0F);
  if (squared) hidden = hidden.square();
  return hidden;
}

// hidden = relu(bias + the rows of the embedding for these features), or its square. Updating the
// last leaf's sum is no faster, since successive leaves share few features.
inline void sum_embeddings(const float* embedding, const float* bias, int width, bool squared,
                           std::span<const Feature> features, float* hidden) {
  in_chunks<widest_chunk>(width, [&]<int Size>(int first) {
    Chunk<Size> sum = chunk_at<Size>(bias + first);
    for (const Feature feature : features)
      sum += chunk_at<Size>(row_of(embedding, width, feature) + first);
    chunk_at<Size>(hidden + first) = activated(sum, squared);
  });
}

// One chunk of the sum of a move's rows. `columns` is where that chunk begins in the first row.
inline Chunk<Shape::head_step> sum_move_rows(const float* columns, int width,
                                             const Feature* features, int blocks) {
  constexpr int step = Shape::head_step;
  Chunk<step> sum = chunk_at<step>(row_of(columns, width, features[0]));
  for (int block = 1; block < blocks; ++block)
    sum += chunk_at<step>(row_of(columns, width, features[block]));
  return sum;
}

}  // namespace outback::sparse

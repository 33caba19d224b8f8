#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace outback {

// Rows of numbers, for another library to read or to own.
template <class T>
class Array {
 public:
  using Storage = T[];  // NOLINT(*-avoid-c-arrays)

  // Not yet initialised.
  Array(std::size_t rows, std::span<const std::int64_t> row_shape)
      : shape_{static_cast<std::int64_t>(rows)},
        row_size_(
            std::reduce(row_shape.begin(), row_shape.end(), std::int64_t{1}, std::multiplies())),
        values_(std::make_unique_for_overwrite<Storage>(rows * row_size_)) {
    shape_.insert(shape_.end(), row_shape.begin(), row_shape.end());
  }
  Array(std::size_t rows, std::initializer_list<std::int64_t> row_shape)
      : Array(rows, std::span(row_shape)) {}
  Array(std::size_t rows, std::initializer_list<std::int64_t> row_shape, T each)
      : Array(rows, row_shape) {
    std::ranges::fill(all(), each);
  }

  const std::vector<std::int64_t>& shape() const { return shape_; }
  T* data() { return values_.get(); }
  std::span<T> all() { return {data(), shape_[0] * row_size_}; }
  std::span<T> row(std::size_t index) { return {data() + index * row_size_, row_size_}; }
  std::unique_ptr<Storage> take() { return std::move(values_); }

 private:
  std::vector<std::int64_t> shape_;
  std::size_t row_size_;
  std::unique_ptr<Storage> values_;
};

// The shape of so many of these, side by side.
inline std::vector<std::int64_t> stacked(std::int64_t count, std::vector<std::int64_t> shape) {
  shape.insert(shape.begin(), count);
  return shape;
}

}  // namespace outback

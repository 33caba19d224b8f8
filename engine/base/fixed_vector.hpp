#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <type_traits>

namespace outback {

// A vector on the stack. Its storage starts uninitialised, so that making one costs nothing. With
// an `Overflow` to call, its capacity is checked in every build.
template <class T, int Capacity, void (*Overflow)() = nullptr>
class FixedVector {
 public:
  using value_type = T;

  // User-provided, so that `FixedVector{}` does not zero the storage either.
  FixedVector() {}  // NOLINT(modernize-use-equals-default)

  void push_back(const T& item) {
    require_room(1);
    items_[size_++] = item;
  }
  // Lets a caller write at end() directly, and then say how much of that to keep.
  void grow(int count) {
    require_room(count);
    size_ += count;
  }
  void resize(int size) { grow(size - size_); }
  void clear() { size_ = 0; }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  T* data() { return items_.data(); }
  const T* data() const { return items_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  void require_room([[maybe_unused]] int count) const {
    // Not a comparison of pointers, which under UBSan GCC does not take for a constant.
    if constexpr (!std::is_same_v<FixedVector, FixedVector<T, Capacity>>) {
      if (size_ + count > Capacity) [[unlikely]]
        Overflow();
    }
    assert(size_ + count <= Capacity);
  }

  std::array<T, Capacity> items_;
  int size_ = 0;
};

}  // namespace outback

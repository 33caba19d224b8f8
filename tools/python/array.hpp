#pragma once

#include "outback/nn/inference/array.hpp"
#include "outback/tools/python/bindings.hpp"

namespace outback::python {

// An array is filled without the GIL, and then given away whole, so nothing that Python holds is
// ever written again.
template <class T>
nb::object to_numpy(Array<T>& array) {
  T* const first = array.take().release();
  const nb::capsule owner(first, [](void* values) noexcept {
    std::default_delete<typename Array<T>::Storage>()(static_cast<T*>(values));
  });
  const std::vector<std::size_t> shape(array.shape().begin(), array.shape().end());
  return nb::ndarray<nb::numpy, T>(first, shape.size(), shape.data(), owner).cast();
}

// What Python gives. The package has checked its shape.
template <class T>
using Given = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const Given<T>& array) {
  return {array.data(), array.size()};
}

}  // namespace outback::python

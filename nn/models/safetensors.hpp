#pragma once

// The safetensors format: an 8-byte header length, a JSON header, then the tensors' bytes.

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace outback {

template <class T>
inline constexpr std::string_view dtype_of{};
template <>
inline constexpr std::string_view dtype_of<float> = "F32";
template <>
inline constexpr std::string_view dtype_of<std::int32_t> = "I32";
template <>
inline constexpr std::string_view dtype_of<std::uint16_t> = "U16";
template <>
inline constexpr std::string_view dtype_of<std::uint8_t> = "U8";

using Dimensions = std::vector<std::int64_t>;

struct Tensor {
  std::string dtype;
  Dimensions shape;
  std::vector<char> bytes;

  template <class T>
  static Tensor of(std::span<const T> values, Dimensions shape) {
    const auto* first = reinterpret_cast<const char*>(values.data());
    return {std::string(dtype_of<T>), std::move(shape), {first, first + values.size_bytes()}};
  }

  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  bool operator==(const Tensor&) const = default;
};

using Tensors = std::map<std::string, Tensor, std::less<>>;

// Stands for any size, in the shape asked of a tensor.
inline constexpr std::int64_t any_size = -1;

// Throws an InputError unless the tensor is there, with this type and shape.
const Tensor& find_tensor(const Tensors& tensors, std::string_view name, std::string_view dtype,
                          const Dimensions& shape);

// One of our kinds of file, at the newest version that this program knows.
struct Format {
  std::string_view name;
  int version;
};

struct TensorFile {
  std::map<std::string, std::string, std::less<>> metadata;
  Tensors tensors;

  // These throw an InputError if the entry is missing or out of range.
  const std::string& text(std::string_view key) const;
  std::int64_t integer(std::string_view key, std::int64_t low = 0,
                       std::int64_t high = std::int64_t{1} << 60) const;
  double real(std::string_view key) const;

  // Refuses to write a NaN, or an infinity that is not a module's own.
  void save(const std::filesystem::path& path, Format format) const;
  // Refuses a file that is damaged, of another kind or of a newer version. Every size is checked
  // against the file's before anything is allocated.
  static TensorFile load(const std::filesystem::path& path, Format format,
                         bool with_tensors = true);
  // The same from a stream of `size` bytes.
  static TensorFile read(std::istream& stream, std::uint64_t size, Format format,
                         bool with_tensors = true);
};

}  // namespace outback

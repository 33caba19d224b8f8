#include "outback/nn/models/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>

#include <Eigen/Core>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/strict_json.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

using json = StrictJson;

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr std::uint64_t longest_header = 4 << 20;

std::uint64_t item_size(std::string_view dtype) {
  static const std::map<std::string_view, std::uint64_t> sizes{
      {"F64", 8}, {"I64", 8}, {"F32", 4}, {"I32", 4}, {"F16", 2}, {"BF16", 2},
      {"I16", 2}, {"U16", 2}, {"I8", 1},  {"U8", 1},  {"BOOL", 1}};
  if (const auto size = sizes.find(dtype); size != sizes.end()) return size->second;
  refuse(
      "it has a tensor of type {}, which Outback does not read: save weights as F32, F16 or BF16",
      quote(dtype));
}

// A module's tensors may hold infinities, as masks do.
bool is_sound(std::string_view name, const Tensor& tensor) {
  if (tensor.dtype != dtype_of<float>) return true;
  const bool may_be_infinite = name.find("module.") != name.npos;
  return std::ranges::count_if(tensor.values<float>(), [&](float x) {
           return may_be_infinite ? std::isnan(x) : !std::isfinite(x);
         }) == 0;
}

template <class Half>
Tensor widened(const Tensor& tensor) {
  const auto halves = tensor.values<std::uint16_t>();
  std::vector<float> floats(halves.size());
  std::ranges::transform(halves, floats.begin(), [](std::uint16_t bits) {
    return static_cast<float>(Eigen::numext::bit_cast<Half>(bits));
  });
  return Tensor::of<float>(floats, tensor.shape);
}

json read_header(std::istream& file, std::uint64_t file_size) {
  std::uint64_t length = 0;
  file.read(reinterpret_cast<char*>(&length), sizeof length);
  if (!file || length > longest_header) refuse("it is not a safetensors file");
  if (length > file_size - sizeof length) refuse("it is truncated: its header is cut short");
  std::string text(length, ' ');
  file.read(text.data(), static_cast<std::streamsize>(length));
  json header = json::parse(text, nullptr, false);
  if (!header.is_object()) refuse("it is not a safetensors file");
  return header;
}

void check_format(const TensorFile& file, Format format) {
  const auto name = file.metadata.find("format");
  // Python's libraries put their own name there, such as "pt". The other keys then have to serve.
  if (name != file.metadata.end() && name->second.starts_with("outback-")) {
    if (name->second != format.name)
      refuse("it is not an {} file, but {}", format.name, quote(name->second));
  } else if (!file.metadata.contains("game") || !file.metadata.contains("version")) {
    refuse(
        "it is not an {} file, or has lost its metadata: in Python, save it with "
        "metadata=safe_open(ORIGINAL, \"pt\").metadata()",
        format.name);
  }
  if (const auto version = file.integer("version", 1); version > format.version) {
    refuse("its format version is {}, and this Outback reads up to {}: upgrade it", version,
           format.version);
  }
}

struct Extent {
  std::uint64_t begin;
  std::uint64_t end;
  Tensor* tensor;
};

Extent read_entry(const std::string& name, const json& entry, Tensor& tensor) {
  entry.at("dtype").get_to(tensor.dtype);
  entry.at("shape").get_to(tensor.shape);
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  std::uint64_t bytes = item_size(tensor.dtype);
  bool impossible = end < begin;
  for (const auto size : tensor.shape) {
    impossible |= size < 0 || __builtin_mul_overflow(bytes, size, &bytes);
  }
  if (impossible || bytes != end - begin) {
    refuse("it is damaged: the shape of {} does not match its size", quote(name));
  }
  return {begin, end, &tensor};
}

// The tensors must tile the data exactly, so no header can ask for more memory than the file has.
void check_extents(std::vector<Extent>& extents, std::uint64_t data_size) {
  std::ranges::sort(extents, {}, [](const Extent& e) { return std::pair(e.begin, e.end); });
  std::uint64_t next = 0;
  for (const Extent& extent : extents) {
    if (extent.begin != next) refuse("it is damaged: its tensors overlap or leave a gap");
    next = extent.end;
  }
  if (next > data_size) {
    refuse("it is truncated: its header lists {} bytes of data, and it has {}", next, data_size);
  }
  if (next < data_size) refuse("it is damaged: it has bytes after its last tensor");
}

}  // namespace

const Tensor& find_tensor(const Tensors& tensors, std::string_view name, std::string_view dtype,
                          const Dimensions& shape) {
  const auto found = tensors.find(name);
  if (found == tensors.end()) refuse("it has no tensor '{}'", name);
  const Tensor& tensor = found->second;
  const auto fits = [](std::int64_t size, std::int64_t wanted) {
    return wanted == any_size || size == wanted;
  };
  if (tensor.dtype != dtype || !std::ranges::equal(tensor.shape, shape, fits)) {
    refuse("its tensor '{}' is {} {}, where {} {} is needed", name, tensor.dtype,
           json(tensor.shape).dump(), dtype, json(shape).dump());
  }
  return tensor;
}

const std::string& TensorFile::text(std::string_view key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) refuse("its metadata has no '{}'", key);
  return found->second;
}

std::int64_t TensorFile::integer(std::string_view key, std::int64_t low, std::int64_t high) const {
  return parse_integer(formatted("its '{}'", key), text(key), low, high);
}

double TensorFile::real(std::string_view key) const {
  return parse_real(formatted("its '{}'", key), text(key), 0, 1e18);
}

void TensorFile::save(const std::filesystem::path& path, Format format) const {
  json header{{"__metadata__", metadata}};
  header["__metadata__"]["format"] = format.name;
  header["__metadata__"]["version"] = std::to_string(format.version);

  std::vector<std::string_view> pieces(2);
  std::uint64_t offset = 0;
  // Widest first, which leaves every tensor aligned for readers that map the file.
  for (const std::uint64_t width : {8, 4, 2, 1}) {
    for (const auto& [name, tensor] : tensors) {
      if (item_size(tensor.dtype) != width) continue;
      if (!is_sound(name, tensor)) {
        throw std::runtime_error(formatted("{} was not written: '{}' holds a NaN or an infinity",
                                           quote(path.string()), name));
      }
      header[name] = {{"dtype", tensor.dtype},
                      {"shape", tensor.shape},
                      {"data_offsets", {offset, offset + tensor.bytes.size()}}};
      offset += tensor.bytes.size();
      pieces.emplace_back(tensor.bytes.data(), tensor.bytes.size());
    }
  }
  std::string header_text = json_text(header);
  header_text.resize((header_text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = header_text.size();
  pieces[0] = {reinterpret_cast<const char*>(&length), sizeof length};
  pieces[1] = header_text;
  write_file(path, pieces);
}

TensorFile TensorFile::load(const std::filesystem::path& path, Format format, bool with_tensors) {
  std::error_code error;
  const std::uint64_t file_size = std::filesystem::file_size(path, error);
  if (error) refuse("it cannot be read: {}", error.message());
  std::ifstream stream(path, std::ios::binary);
  if (!stream) refuse("it cannot be read: {}", std::generic_category().message(errno));
  return read(stream, file_size, format, with_tensors);
}

TensorFile TensorFile::read(std::istream& stream, std::uint64_t size, Format format,
                            bool with_tensors) {
  const json header = read_header(stream, size);

  TensorFile file;
  std::vector<Extent> extents;
  try {
    if (header.contains("__metadata__")) header["__metadata__"].get_to(file.metadata);
    check_format(file, format);
    for (const auto& [name, entry] : header.items()) {
      if (name != "__metadata__") extents.push_back(read_entry(name, entry, file.tensors[name]));
    }
  } catch (const json::exception&) {
    refuse("it is damaged: its header is not in the safetensors form");
  }
  check_extents(extents, size - stream.tellg());
  if (!with_tensors) return {std::move(file.metadata), {}};

  for (const Extent& extent : extents) {
    extent.tensor->bytes.resize(extent.end - extent.begin);
    if (!stream.read(extent.tensor->bytes.data(), std::ssize(extent.tensor->bytes))) {
      refuse("it cannot be read to its end");
    }
  }
  for (auto& [name, tensor] : file.tensors) {
    if (tensor.dtype == "F16") tensor = widened<Eigen::half>(tensor);
    if (tensor.dtype == "BF16") tensor = widened<Eigen::bfloat16>(tensor);
    if (!is_sound(name, tensor)) refuse("its tensor {} holds a NaN or an infinity", quote(name));
  }
  return file;
}

}  // namespace outback

// This reads Protocol Buffers' wire format directly. ONNX's generated classes abort a process that
// holds a second copy of them, as one does once Python has imported onnx.

#include "outback/nn/backends/onnx/graph.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback::detail {
namespace {

// Field numbers, from onnx.proto.
namespace model {
constexpr int graph = 7, training_info = 20, functions = 25;
}
namespace graph {
constexpr int node = 1, initializer = 5, input = 11, sparse_initializer = 15, input_name = 1;
}
namespace node {
constexpr int op_type = 4, attribute = 5, domain = 7;
}
namespace attribute {
constexpr int tensor = 5, graph = 6, tensors = 10, graphs = 11, sparse = 22, sparses = 23;
}
namespace tensor {
constexpr int dims = 1, type = 2, name = 8, raw_data = 9, external_data = 13;
}

struct Field {
  std::uint64_t number;
  std::string_view contents;  // of a string or a message
  std::string_view encoded;   // the whole field
};

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  refuse("its graph is damaged");
}

template <class Visit>
void for_each_field(std::string_view message, Visit visit) {
  while (!message.empty()) {
    const std::string_view start = message;
    const std::uint64_t tag = take_varint(message);
    const std::uint64_t wire_type = tag % 8;
    std::uint64_t length = wire_type == 1 ? 8 : wire_type == 5 ? 4 : 0;
    if (wire_type == 0) take_varint(message);
    if (wire_type == 2) length = take_varint(message);
    if (tag >> 32 != 0 || length > message.size() || (wire_type > 2 && wire_type != 5))
      refuse("its graph is damaged");
    const std::string_view contents = message.substr(0, length);
    message.remove_prefix(length);
    visit(Field{tag / 8, contents, start.substr(0, start.size() - message.size())});
  }
}

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string number_field(std::uint64_t number, std::uint64_t value) {
  return varint(8 * number) + varint(value);
}

std::string bytes_field(std::uint64_t number, std::string_view contents) {
  return (varint(8 * number + 2) + varint(contents.size())).append(contents);
}

void check_tensor(std::string_view message) {
  for_each_field(message, [](const Field& field) {
    if (field.number == tensor::external_data)
      refuse("its graph has external data, which could read other files");
  });
}

void check_graph(std::string_view message, int depth);

void check_node(std::string_view message, int depth) {
  for_each_field(message, [&](const Field& field) {
    if (field.number == node::domain && !field.contents.empty() && field.contents != "ai.onnx")
      refuse("its graph has a custom operator, of {}", quote(field.contents));
    if (field.number == node::op_type && field.contents == "Loop")
      refuse("its graph has a loop, which might never end");
    if (field.number != node::attribute) return;
    for_each_field(field.contents, [&](const Field& part) {
      if (part.number == attribute::tensor || part.number == attribute::tensors)
        check_tensor(part.contents);
      if (part.number == attribute::graph || part.number == attribute::graphs)
        check_graph(part.contents, depth + 1);
      if (part.number == attribute::sparse || part.number == attribute::sparses)
        refuse("its graph has a sparse tensor");
    });
  });
}

void check_graph(std::string_view message, int depth) {
  constexpr int deepest = 16;
  if (depth > deepest) refuse("its graph nests over {} deep", deepest);
  for_each_field(message, [&](const Field& field) {
    if (field.number == graph::node) check_node(field.contents, depth);
    if (field.number == graph::initializer) check_tensor(field.contents);
    if (field.number == graph::sparse_initializer) refuse("its graph has a sparse tensor");
  });
}

std::string initializer(const Tensors& tensors, std::string_view name) {
  static const std::map<std::string_view, int> types{
      {"F32", 1}, {"U8", 2},   {"I8", 3},   {"U16", 4},  {"I16", 5},  {"I32", 6},
      {"I64", 7}, {"BOOL", 9}, {"F16", 10}, {"F64", 11}, {"BF16", 16}};
  const auto found = tensors.find(name);
  if (found == tensors.end()) refuse("it has no tensor {}", quote(name));
  const auto& [dtype, shape, bytes] = found->second;
  std::string message =
      bytes_field(tensor::name, name) + number_field(tensor::type, types.at(dtype));
  for (const std::int64_t size : shape) message += number_field(tensor::dims, size);
  return bytes_field(graph::initializer,
                     message + bytes_field(tensor::raw_data, {bytes.data(), bytes.size()}));
}

std::string with_initializers(std::string_view message, const Tensors& tensors) {
  std::string whole;
  for_each_field(message, [&](const Field& field) {
    std::string_view name;
    if (field.number == graph::input) {
      for_each_field(field.contents, [&](const Field& part) {
        if (part.number == graph::input_name) name = part.contents;
      });
    }
    whole += name.starts_with("module.") ? initializer(tensors, name) : field.encoded;
  });
  return whole;
}

}  // namespace

std::string graph_with_weights(const Tensors& tensors) {
  const auto& bytes = find_tensor(tensors, "graph", dtype_of<std::uint8_t>, {any_size}).bytes;
  std::string whole;
  for_each_field({bytes.data(), bytes.size()}, [&](const Field& field) {
    if (field.number == model::functions || field.number == model::training_info)
      refuse("its graph defines operators of its own");
    if (field.number != model::graph) {
      whole += field.encoded;
      return;
    }
    check_graph(field.contents, 0);
    whole += bytes_field(model::graph, with_initializers(field.contents, tensors));
  });
  if (whole.size() >> 31 != 0) refuse("its weights are over ONNX's limit of 2 GB");
  return whole;
}

}  // namespace outback::detail

#pragma once

// Model files, and the networks that Outback runs by itself.

#include "outback/tools/python/bindings.hpp"

namespace outback::python {

// Tensors and files as Python holds them, in types that pickle. A tensor is its safetensors type,
// its shape and its bytes.
using PlainTensors = std::map<std::string, std::tuple<std::string, Dimensions, nb::bytes>>;
using PlainFile = std::pair<std::map<std::string, std::string>, PlainTensors>;

PlainTensors plain(const Tensors& tensors);
PlainFile plain(const TensorFile& file);
Tensors tensors_of(const PlainTensors& given);
TensorFile file_of(const PlainFile& given);

struct LoadedNetwork {
  Model model;
  std::shared_ptr<const Network> network;
};

}  // namespace outback::python

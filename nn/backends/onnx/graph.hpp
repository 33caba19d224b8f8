#pragma once

#include <string>

#include "outback/nn/models/safetensors.hpp"

namespace outback::detail {

// A module's `graph` takes its weights as inputs. This gives the ONNX model with those built in as
// constants, which the runtime can fold and fuse. Throws an InputError for a graph that could do
// anything but compute its answers: one with external data, a custom operator or a loop.
std::string graph_with_weights(const Tensors& tensors);

}  // namespace outback::detail

#pragma once

#include "outback/nn/inference/network.hpp"

namespace outback {

// A module of a user's own, played from the graph in its model file. The device has its full name.
std::shared_ptr<const Network> make_onnx_network(const Model& model, const std::string& device);

}  // namespace outback

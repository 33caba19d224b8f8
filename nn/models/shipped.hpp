#pragma once

#include <optional>

#include "outback/nn/models/model.hpp"

namespace outback {

// The trained agent that is built into the program for this game and number of teams, if any.
std::optional<Model> shipped_model(const Signature& wanted);
bool has_shipped_model(const Signature& wanted);

}  // namespace outback

#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "outback/nn/model.hpp"

namespace outback {

// The trained agent that is built into the program for this game and number of teams, if any.
std::optional<Model> shipped_model(const Signature& wanted);

namespace detail {

struct ShippedFile {
  std::string_view name;  // the game's, with "-TEAMS" after it for more than two
  std::string_view bytes;
};

// The files in agents/. cmake/agents.cmake writes its definition.
std::span<const ShippedFile> shipped_files();

}  // namespace detail
}  // namespace outback

#pragma once

#include "outback/selfplay/arrays/array_game.hpp"

namespace outback::python {

// The built-in games, and one that a project has added with outback_python_package().
std::span<const GameEntry> package_games();

// A game, in both its type-erased forms.
struct Rules {
  explicit Rules(std::string_view text);
  Rules(std::shared_ptr<const AnyGame> game, std::shared_ptr<const ArrayGame> as_arrays)
      : any(std::move(game)), arrays(std::move(as_arrays)) {}

  const AnyGame::Facts& facts() const { return any->facts(); }

  std::shared_ptr<const AnyGame> any;
  std::shared_ptr<const ArrayGame> arrays;
};

}  // namespace outback::python

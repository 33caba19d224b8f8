#pragma once

#include "outback/tools/python/bindings.hpp"

namespace outback::python {

// From an `outback._own_game.CheckedGame`.
Rules rules_of_python(nb::object game);

}  // namespace outback::python

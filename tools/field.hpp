#pragma once

#include "outback/tools/entrants.hpp"

namespace outback::cli {

// A tournament's entrants, from its BOT arguments and then from --entrants, with distinct labels. A
// run with a count for its `checkpoint` gives that many.
std::vector<Entrant> read_field(Roster& roster, const Arguments& arguments);

}  // namespace outback::cli

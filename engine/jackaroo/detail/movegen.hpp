#pragma once

#include "outback/engine/jackaroo/rules.hpp"
#include "outback/engine/jackaroo/state.hpp"

namespace outback::jackaroo {

// Appends each distinct play, discards aside, that the seat to move would have with these cards.
void add_plays(const Rules& rules, const State& state, Cards hand, Moves& moves);

}  // namespace outback::jackaroo

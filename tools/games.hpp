#pragma once

// The list of games. The program and the conformance tests both take it from here.

#include "outback/nn/billabong/encoder.hpp"
#include "outback/nn/connect4/encoder.hpp"
#include "outback/nn/jackaroo/encoder.hpp"

namespace outback {

template <template <class...> class List>
using BuiltInGames = List<Billabong, Jackaroo, Connect4>;

}  // namespace outback

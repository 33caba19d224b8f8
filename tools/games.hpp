#pragma once

// The list of games. The program and the conformance tests both take it from here.

#include "outback/nn/games/billabong/encoder.hpp"
#include "outback/nn/games/connect4/encoder.hpp"
#include "outback/nn/games/jackaroo/encoder.hpp"

namespace outback {

template <template <class...> class List>
using BuiltInGames = List<Billabong, Jackaroo, Connect4>;

}  // namespace outback

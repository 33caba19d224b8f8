#pragma once

#include "outback/selfplay/any_game.hpp"
#include "outback/selfplay/cluster/link.hpp"

namespace outback::cluster {

// All that a rank other than 0 does. It reads no file and prints nothing: rank 0 sends what it
// needs, and hears of any failure.
void work_as_hand(Link& link, std::span<const GameEntry> games, std::string_view build);

}  // namespace outback::cluster

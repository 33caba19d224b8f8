#pragma once

// Positions and analyses, as every command and the page give them.

#include "outback/selfplay/any_game.hpp"
#include "outback/tools/output.hpp"

namespace outback::cli {

// The keys `position`, `turn`, `over` and `winners`.
Json position_json(const AnyGame& game, const AnyEpisode& episode);
// The board, the position's text, and who is to move or has won.
std::string position_picture(const AnyGame& game, const AnyEpisode& episode);

Json analysis_json(const Analysis& analysis, double seconds);

}  // namespace outback::cli

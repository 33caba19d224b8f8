#pragma once

#include <filesystem>

#include "outback/tools/server/ladder_curves.hpp"

namespace outback::server {

// A metrics.jsonl as curves of at most `most_points`, however long it is. Neighbouring lines are
// averaged. The last two arguments are LadderCurves::json()'s.
inline constexpr std::size_t most_points = 1000;
Json read_curves(const std::filesystem::path& metrics, const LadderCurves::Settings& settings = {},
                 std::optional<double> even = std::nullopt);

}  // namespace outback::server

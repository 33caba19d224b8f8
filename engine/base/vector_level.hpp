#pragma once

#include <string_view>

namespace outback {

// The instructions that the hot code now running was compiled for, by Highway's name for them.
std::string_view vector_level();
// What the files of that level's modules have after their names.
std::string_view level_suffix();

}  // namespace outback

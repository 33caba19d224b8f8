#pragma once

#include <string_view>

namespace outback {

// The instructions that the hot code now running was compiled for, by Highway's name for them.
std::string_view vector_level();

}  // namespace outback

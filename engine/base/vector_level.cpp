#include "outback/engine/base/vector_level.hpp"

#include <hwy/targets.h>

#ifndef OUTBACK_LEVEL_SUFFIX
#define OUTBACK_LEVEL_SUFFIX ""
#endif

namespace outback {

std::string_view vector_level() { return hwy::TargetName(HWY_STATIC_TARGET); }
std::string_view level_suffix() { return OUTBACK_LEVEL_SUFFIX; }

}  // namespace outback

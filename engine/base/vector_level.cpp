#include "outback/engine/base/vector_level.hpp"

#include <hwy/targets.h>

namespace outback {

std::string_view vector_level() { return hwy::TargetName(HWY_STATIC_TARGET); }

}  // namespace outback

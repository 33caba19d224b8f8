#pragma once

#include "outback/engine/base/observer.hpp"
#include "outback/tools/cli/command.hpp"

namespace outback::cli {

// The last output of a command that ranks can share. Nothing may follow it on standard error.
void print_result(const Arguments& arguments, const Report& report);

}  // namespace outback::cli

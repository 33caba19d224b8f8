#pragma once

#include <string_view>

namespace outback {

// Loads one of our modules for good, through the program's run path, and returns its entry point.
// Throws an error that says it cannot load `what`.
void* load_module(std::string_view name, const char* entry, std::string_view what);

}  // namespace outback

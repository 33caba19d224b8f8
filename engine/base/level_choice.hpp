#pragma once

// A portable build for x86-64 has its code in modules, one for each level of vector instructions.
// cmake/levels.cmake builds them.

#include <cstdint>
#include <string_view>

namespace outback {

// The suffix of the level that is named, or of the best one if the name is empty. `supported` has a
// bit for each of Highway's targets. Throws an InputError for a level that is not among them.
std::string_view choose_level(std::string_view name, std::int64_t supported);

// Loads a module at the level in OUTBACK_ISA, or else at this CPU's best, and returns its entry
// point.
void* load_best_level(std::string_view module, const char* entry);

}  // namespace outback

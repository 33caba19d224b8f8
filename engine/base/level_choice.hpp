#pragma once

// A portable build for x86-64 has its code in modules, one for each level of vector instructions.
// cmake/levels.cmake builds them.

#include <cstdint>
#include <string_view>

namespace outback {

enum class VectorLevel : std::uint8_t { sse2, avx2, avx3_dl };

// The suffix of the level that is named, or of the CPU's best if the name is empty. Throws an
// InputError for a level above that.
std::string_view choose_level(std::string_view name, VectorLevel best);

// Loads a module at the level in OUTBACK_ISA, or else at this CPU's best, and returns its entry
// point.
void* load_best_level(std::string_view module, const char* entry);

}  // namespace outback

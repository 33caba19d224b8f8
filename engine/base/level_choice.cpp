#include "outback/engine/base/level_choice.hpp"

#include <array>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/module.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

struct Level {
  std::string_view name;
  VectorLevel needs;
  std::string_view suffix;
};

// From the best.
constexpr std::array<Level, 3> levels{{{"avx3_dl", VectorLevel::avx3_dl, "_avx3_dl"},
                                       {"avx2", VectorLevel::avx2, "_avx2"},
                                       {"sse2", VectorLevel::sse2, ""}}};

// It asks for the flags in cmake/levels.cmake. Highway's library could, but it needs a newer GCC
// runtime than a wheel may.
VectorLevel level_of_this_cpu() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("x86-64-v3") || !__builtin_cpu_supports("aes") ||
      !__builtin_cpu_supports("pclmul"))
    return VectorLevel::sse2;
  const bool ice_lake =
      __builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("vaes") &&
      __builtin_cpu_supports("vpclmulqdq") && __builtin_cpu_supports("gfni") &&
      __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vpopcntdq") &&
      __builtin_cpu_supports("avx512bitalg");
  return ice_lake ? VectorLevel::avx3_dl : VectorLevel::avx2;
#else
  return VectorLevel::sse2;
#endif
}

}  // namespace

std::string_view choose_level(std::string_view name, VectorLevel best) {
  const std::string wanted = lowercase(trim(name));
  for (const Level& level : levels) {
    const bool runs = level.needs <= best;
    if (wanted.empty() ? !runs : wanted != level.name) continue;
    if (!runs) refuse("OUTBACK_ISA is {}, which this CPU cannot run", quote(name));
    return level.suffix;
  }
  refuse("OUTBACK_ISA must be SSE2, AVX2 or AVX3_DL, not {}", quote(name));
}

void* load_best_level(std::string_view module, const char* entry) {
  const auto suffix = choose_level(environment_variable("OUTBACK_ISA"), level_of_this_cpu());
  return load_module(formatted("{}{}", module, suffix), entry, "Outback's code for this CPU");
}

}  // namespace outback

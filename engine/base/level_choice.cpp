#include "outback/engine/base/level_choice.hpp"

#include <array>

#include <hwy/targets.h>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/module.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

struct Level {
  std::string_view name;
  std::int64_t target;
  std::string_view suffix;
};

// From the best.
constexpr std::array<Level, 3> levels{
    {{"avx3_dl", HWY_AVX3_DL, "_avx3_dl"}, {"avx2", HWY_AVX2, "_avx2"}, {"sse2", HWY_SSE2, ""}}};

}  // namespace

std::string_view choose_level(std::string_view name, std::int64_t supported) {
  const std::string wanted = lowercase(trim(name));
  for (const Level& level : levels) {
    const bool runs = (supported & level.target) != 0;
    if (wanted.empty() ? !runs : wanted != level.name) continue;
    if (!runs) refuse("OUTBACK_ISA is {}, which this CPU cannot run", quote(name));
    return level.suffix;
  }
  refuse("OUTBACK_ISA must be SSE2, AVX2 or AVX3_DL, not {}", quote(name));
}

void* load_best_level(std::string_view module, const char* entry) {
  const auto suffix = choose_level(environment_variable("OUTBACK_ISA"), hwy::SupportedTargets());
  return load_module(formatted("{}{}", module, suffix), entry, "Outback's code for this CPU");
}

}  // namespace outback

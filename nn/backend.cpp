#include "outback/nn/backend.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/module.hpp"
#include "outback/engine/base/vector_level.hpp"

namespace outback {

bool has_torch() { return OUTBACK_TORCH; }

const Backend& torch_backend() {
  if (!has_torch()) {
    refuse(
        "training, deep networks and GPUs need LibTorch, and this build has none: configure it "
        "with -DOUTBACK_TORCH=ON");
  }
  static const Backend* const backend = reinterpret_cast<decltype(&outback_torch_backend)>(
      load_module(formatted("torch{}", level_suffix()), "outback_torch_backend", "LibTorch"))();
  return *backend;
}

}  // namespace outback

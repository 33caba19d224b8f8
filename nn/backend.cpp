#include "outback/nn/backend.hpp"

#include <stdexcept>

#include <dlfcn.h>

namespace outback {

const Backend& torch_backend() {
  static const Backend& backend = []() -> const Backend& {
    // Found through the program's run path. It stays loaded for good.
    void* library = ::dlopen(OUTBACK_TORCH_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : ::dlsym(library, "outback_torch_backend");
    if (entry == nullptr) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
      throw std::runtime_error(std::string("cannot load LibTorch: ") + ::dlerror());
    }
    return *reinterpret_cast<decltype(&outback_torch_backend)>(entry)();
  }();
  return backend;
}

}  // namespace outback

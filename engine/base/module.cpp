#include "outback/engine/base/module.hpp"

#include <stdexcept>

#include <dlfcn.h>

#include "outback/engine/base/format.hpp"

namespace outback {

void* load_module(std::string_view name, const char* entry, std::string_view what) {
  void* library = ::dlopen(formatted("liboutback_{}.so", name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (void* found = library == nullptr ? nullptr : ::dlsym(library, entry)) return found;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  throw std::runtime_error(formatted("cannot load {}: {}", what, ::dlerror()));
}

}  // namespace outback

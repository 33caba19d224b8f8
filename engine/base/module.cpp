#include "outback/engine/base/module.hpp"

#include <cstdlib>
#include <stdexcept>

#include <dlfcn.h>

#include "outback/engine/base/format.hpp"

namespace outback {
namespace {

// TBB's allocator calls dlsym in its first realloc. If that is inside dlerror, then dlsym frees the
// record that dlerror goes on to write to, and the heap is corrupt. So the first is made here.
[[gnu::constructor]] void realloc_before_any_dlerror() {
  void* volatile block = nullptr;
  void* volatile grown = std::realloc(block, 1);
  std::free(grown);
}

}  // namespace

void* load_module(std::string_view name, const char* entry, std::string_view what) {
  void* library = ::dlopen(formatted("liboutback_{}.so", name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (void* found = library == nullptr ? nullptr : ::dlsym(library, entry)) return found;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
  throw std::runtime_error(formatted("cannot load {}: {}", what, ::dlerror()));
}

}  // namespace outback

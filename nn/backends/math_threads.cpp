#include "outback/nn/backends/math_threads.hpp"

#include <dlfcn.h>

namespace outback {
namespace {

// From whichever copy of those libraries PyTorch has brought, if any.
template <class Function>
Function* loaded_function(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

}  // namespace

MathThreads MathThreads::exchange() const {
  static auto* const get_openmp = loaded_function<int()>("omp_get_max_threads");
  static auto* const set_openmp = loaded_function<void(int)>("omp_set_num_threads");
  static auto* const exchange_mkl = loaded_function<int(int)>("MKL_Set_Num_Threads_Local");
  MathThreads before;
  if (get_openmp != nullptr && set_openmp != nullptr) {
    before.openmp = get_openmp();
    set_openmp(openmp);
  }
  if (exchange_mkl != nullptr) before.mkl = exchange_mkl(mkl);
  return before;
}

}  // namespace outback

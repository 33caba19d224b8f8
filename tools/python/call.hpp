#pragma once

#include <atomic>
#include <exception>
#include <future>

#include "outback/engine/base/interrupt.hpp"
#include "outback/engine/base/scope_exit.hpp"
#include "outback/nn/inference/batcher.hpp"
#include "outback/tools/python/bindings.hpp"

namespace outback::python {

// A Python object that any thread may hold, copy and drop.
using SharedObject = std::shared_ptr<const nb::object>;

inline SharedObject share(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const WithGil gil;
            delete held;  // NOLINT(cppcoreguidelines-owning-memory)
          }};
}

// Work that Python has asked for, and that may call Python back. The first exception from a
// callback, or from Ctrl-C, stops the work in good order, and is then raised as itself.
class Call {
 public:
  std::atomic<bool> stop = false;
  // run() serves it, so that Python's evaluators are called on the caller's own thread.
  Batcher batcher;

  bool has_failed() const { return failed_; }

  // Runs the action with the GIL. If it throws, this throws Interrupted.
  template <class Action>
  auto call_back(Action action) {
    const WithGil gil;
    try {
      return action();
    } catch (...) {
      fail(std::current_exception());
      throw Interrupted();
    }
  }

  // On another thread, so that this one is free for batches and for signals.
  template <class Work>
  void run(Work work) {
    std::atomic<bool> is_over = false;
    auto done = std::async(std::launch::async, [&] {
      const ScopeExit tell([&] {
        is_over = true;
        batcher.wake();
      });
      work();
    });
    for (bool was_over = false; !was_over;) {
      if (PyErr_CheckSignals() != 0) fail(std::make_exception_ptr(nb::python_error()));
      const WithoutGil no_gil;
      batcher.serve(std::chrono::milliseconds(50));
      was_over = is_over;
      if (was_over) done.wait();
    }
    raise_any_failure();
    done.get();
  }

  // On this thread, for work that calls back so often that the callbacks see the signals.
  template <class Work>
  void run_here(Work work) {
    try {
      const WithoutGil no_gil;
      work();
    } catch (const Interrupted&) {
      raise_any_failure();
      throw;
    }
  }

 private:
  // These two need the GIL, which guards the failure.
  void raise_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  void fail(std::exception_ptr failure) {
    if (!failure_) failure_ = std::move(failure);
    stop = failed_ = true;
  }

  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace outback::python

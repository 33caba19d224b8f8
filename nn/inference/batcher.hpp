#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "outback/nn/inference/network.hpp"

namespace outback {

// Large enough to dwarf the millisecond that a call to an accelerator costs.
inline constexpr int accelerator_batch = 2048;

// One thread's questions for one network.
struct Request {
  const Network* network = nullptr;
  std::vector<Question*> questions{};
  // The batcher's own, from submit() until wait() returns.
  std::thread::id sender{};
  bool is_pending = false;
  std::exception_ptr failure{};
  double share_of_call = 1;  // less, if other threads' requests went with it
};

// Evaluates here and now, and notes each answer's share of the time.
void evaluate_timed(const Network& network, std::span<Question* const> questions);

// Joins many threads' requests into batches, for a device that takes one call at a time.
class Batcher {
 public:
  void submit(Request& request);
  // Until it has been answered, or has a failure.
  void wait(Request& request);

  // Evaluates one batch, if a request comes in time. One thread at a time may serve.
  void serve(std::chrono::milliseconds patience);
  std::jthread serve_on_a_thread();
  // Ends one wait of serve(), now or the next time.
  void wake();

 private:
  std::vector<Request*> take_batch();

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::condition_variable answered_;
  std::list<Request*> queue_;
  bool is_woken_ = false;
};

}  // namespace outback

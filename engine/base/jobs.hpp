#pragma once

#include <functional>

namespace outback {

inline constexpr int most_threads = 1024;

// The cores that this process may use.
int available_threads();

// What is done with a job's result. May be empty. It is never copied, so it can own a large one.
using Delivery = std::function<void()>;
// Given the number of the thread that runs it, from 0 up to `threads`.
using Job = std::function<Delivery(int worker)>;

// Other machines, which take some of the jobs. One thread makes all the calls.
class RemoteWorkers {
 public:
  virtual ~RemoteWorkers() = default;

  virtual int threads() const = 0;
  virtual bool has_room() const = 0;
  // Sends the job that `next` would have made, and is never called at the same time as that. False
  // if there are no more.
  virtual bool send(std::function<void(Delivery)> finish) = 0;
  // Waits a moment, and finishes the jobs that have come back. False gives up on the rest.
  virtual bool poll() = 0;
};

// The one loop behind matches, tournaments and `selfplay`. It takes jobs from `next`
// until that returns an empty one, runs them on `threads` threads, and makes their deliveries one
// at a time, in the jobs' order. Only a few jobs run ahead of a slow delivery; with one thread,
// none does.
//
// After an interrupt it starts no more jobs, and delivers those that had finished.
void run_jobs(int threads, const std::function<Job()>& next, RemoteWorkers* remote = nullptr);

}  // namespace outback

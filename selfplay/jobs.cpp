#include "outback/selfplay/jobs.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "outback/engine/interrupt.hpp"

namespace outback {
namespace {

// A worker delivers whatever is ready before it takes another job. TBB's pipeline does the reverse,
// so its queue is always full, and every thread waits through a slow delivery.
class Loop {
 public:
  Loop(int threads, const std::function<Job()>& next)
      : next_(next), most_ahead_(std::size_t{16} * threads) {}

  void work(int worker) {
    std::unique_lock lock(mutex_);
    try {
      while (!failed_) {
        if (!delivering_ && !results_.empty() && results_.front()) {
          deliver(lock);
        } else if (exhausted_) {
          return;  // each job still running is followed up by its own worker
        } else if (results_.size() < most_ahead_) {
          run(lock, worker);
        } else {
          room_.wait(lock);
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      failed_ = true;
      room_.notify_all();
      throw;
    }
  }

 private:
  void run(std::unique_lock<std::mutex>& lock, int worker) {
    const Job job = interrupt_requested ? Job() : next_();
    exhausted_ = !job;
    if (exhausted_) {
      room_.notify_all();
      return;
    }
    std::optional<Delivery>& result = results_.emplace_back();
    lock.unlock();
    Delivery delivery = outcome_of(job, worker);
    lock.lock();
    result = std::move(delivery);
  }

  static Delivery outcome_of(const Job& job, int worker) {
    try {
      return job(worker);
    } catch (const Interrupted&) {
      return {};
    }
  }

  void deliver(std::unique_lock<std::mutex>& lock) {
    const Delivery delivery = std::move(results_.front()).value_or(Delivery());
    results_.pop_front();
    room_.notify_one();
    delivering_ = true;
    lock.unlock();
    if (delivery) delivery();
    lock.lock();
    delivering_ = false;
  }

  const std::function<Job()>& next_;
  std::size_t most_ahead_;

  std::mutex mutex_;
  std::condition_variable room_;
  std::deque<std::optional<Delivery>> results_;  // in the jobs' order; empty while a job runs
  bool delivering_ = false;
  bool exhausted_ = false;
  bool failed_ = false;
};

}  // namespace

int available_threads() { return tbb::info::default_concurrency(); }

void run_jobs(int threads, const std::function<Job()>& next) {
  Loop loop(threads, next);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] {
    tbb::task_group workers;
    for (int worker = 0; worker < threads; ++worker)
      workers.run([&, worker] { loop.work(worker); });
    workers.wait();
  });
}

}  // namespace outback

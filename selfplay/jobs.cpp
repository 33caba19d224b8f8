#include "outback/selfplay/jobs.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <set>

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
  Loop(std::size_t most_ahead, const std::function<Job()>& next)
      : next_(next), most_ahead_(most_ahead) {}

  void work(int worker) {
    with_lock([&](Lock& lock) {
      while (!failed_) {
        if (!delivering_ && !results_.empty() && results_.front()) {
          deliver(lock);
        } else if (exhausted_ && away_.empty()) {
          return;  // each job still running is followed up by its own worker
        } else if (can_start()) {
          run(lock, worker);
        } else {
          changed_.wait(lock);
        }
      }
    });
  }

  void work_through(Relay& relay) {
    with_lock([&](Lock& lock) {
      for (bool wanted = true; wanted && !failed_ && !(exhausted_ && away_.empty());) {
        while (can_start() && relay.has_room()) send(relay);
        lock.unlock();
        wanted = relay.poll();
        lock.lock();
      }
      for (Result* result : std::exchange(away_, {})) result->emplace();
      exhausted_ = true;
      changed_.notify_all();
    });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Result = std::optional<Delivery>;  // empty while its job runs

  template <class Action>
  void with_lock(Action action) {
    Lock lock(mutex_);
    try {
      action(lock);
    } catch (...) {
      if (!lock) lock.lock();
      failed_ = true;
      changed_.notify_all();
      throw;
    }
  }

  bool can_start() const { return !exhausted_ && results_.size() < most_ahead_; }

  void send(Relay& relay) {
    Result* result = &results_.emplace_back();
    away_.insert(result);
    const auto finish = [this, result](Delivery delivery) {
      const std::scoped_lock lock(mutex_);
      *result = std::move(delivery);
      away_.erase(result);
      changed_.notify_all();
    };
    if (relay.send(finish)) return;
    away_.erase(result);
    results_.pop_back();
    exhausted_ = true;
  }

  void run(Lock& lock, int worker) {
    const Job job = interrupt_requested ? Job() : next_();
    exhausted_ = !job;
    if (exhausted_) {
      changed_.notify_all();
      return;
    }
    Result& result = results_.emplace_back();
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

  void deliver(Lock& lock) {
    const Delivery delivery = std::move(results_.front()).value_or(Delivery());
    results_.pop_front();
    changed_.notify_one();
    delivering_ = true;
    lock.unlock();
    if (delivery) delivery();
    lock.lock();
    delivering_ = false;
  }

  const std::function<Job()>& next_;
  std::size_t most_ahead_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Result> results_;  // in the jobs' order
  std::set<Result*> away_;      // those that the relay owes
  bool delivering_ = false;
  bool exhausted_ = false;
  bool failed_ = false;
};

}  // namespace

int available_threads() { return tbb::info::default_concurrency(); }

void run_jobs(int threads, const std::function<Job()>& next, Relay* relay) {
  Loop loop(16 * threads + (relay != nullptr ? 64 * relay->threads() : 0), next);
  std::future<void> relaying;
  if (relay != nullptr)
    relaying = std::async(std::launch::async, [&] { loop.work_through(*relay); });
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] {
    tbb::task_group workers;
    for (int worker = 0; worker < threads; ++worker)
      workers.run([&, worker] { loop.work(worker); });
    workers.wait();
  });
  if (relaying.valid()) relaying.get();
}

}  // namespace outback

#include "outback/selfplay/cluster/jobs.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <set>

#include "outback/engine/base/scope_exit.hpp"

namespace outback::cluster {
namespace {

// A thread delivers whatever is ready before it takes another job.
class JobLoop {
 public:
  JobLoop(const JobOptions& options, const std::function<std::optional<Job>()>& next)
      : options_(options), next_(next) {
    const int elsewhere = options.coordinator != nullptr ? options.coordinator->threads() : 0;
    most_ahead_ = std::size_t{16} * (options.threads + 4 * elsewhere) * options.in_flight.games;
  }

  void work() {
    std::vector<std::pair<Result*, Delivery>> finished;
    Flight flight(options_.in_flight);
    take_part([&](Lock& lock, std::set<Result*>& owed) {
      while (!failed_) {
        if (deliver(lock)) continue;
        while (flight.has_room() && can_start()) {
          Job job;
          Result* result = start(job, owed);
          if (result == nullptr) break;
          flight.add([&finished, result, advance = std::move(job.advance)](Questions& questions) {
            auto delivery = advance(questions);
            if (delivery) finished.emplace_back(result, std::move(*delivery));
            return delivery.has_value();
          });
        }
        if (flight.size() == 0) {
          // Results from other ranks are delivered here, so that those are never left waiting.
          if (exhausted_ && (options_.coordinator == nullptr || results_.empty())) return;
          changed_.wait(lock);
          continue;
        }
        lock.unlock();
        const ScopeExit relock([&] {
          lock.lock();
          for (auto& [result, delivery] : std::exchange(finished, {}))
            finish(owed, result, std::move(delivery));
        });
        while (finished.empty() && !failed_) flight.advance();
      }
    });
  }

  void work_through(Coordinator& coordinator) {
    take_part([&](Lock& lock, std::set<Result*>& owed) {
      while (!failed_ && !(exhausted_ && owed.empty()) && !options_.deadline.passed()) {
        while (coordinator.has_room() && can_start()) {
          Job job;
          Result* result = start(job, owed);
          if (result == nullptr) break;
          coordinator.send(job.pack_task(), [this, &owed, result,
                                             unpack = std::move(job.unpack_reply)](Reply reply) {
            Delivery delivery = unpack(std::move(reply.bytes));
            const std::scoped_lock held(mutex_);
            finish(owed, result, std::move(delivery));
            changed_.notify_one();
          });
        }
        lock.unlock();
        coordinator.poll();
        lock.lock();
      }
    });
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    failed_ = true;
    changed_.notify_all();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Result = std::optional<Delivery>;  // empty while its job runs

  // Runs one thread's part. Whatever jobs it still owes at the end are dropped.
  void take_part(const std::function<void(Lock&, std::set<Result*>& owed)>& part) {
    Lock lock(mutex_);
    std::set<Result*> owed;
    try {
      try {
        part(lock, owed);
      } catch (const Interrupted&) {
        if (!lock) lock.lock();
      }
      for (Result* result : owed) result->emplace();
      exhausted_ = true;
      changed_.notify_all();
      while (deliver(lock)) {
      }
    } catch (...) {
      if (lock) lock.unlock();
      abandon();
      throw;
    }
  }

  bool can_start() const { return !exhausted_ && results_.size() < most_ahead_; }

  // Takes the next job, and returns the place for its result, or null if there are no more.
  Result* start(Job& job, std::set<Result*>& owed) {
    if (auto next = options_.deadline.passed() ? std::nullopt : next_()) {
      job = std::move(*next);
      return *owed.insert(&results_.emplace_back()).first;
    }
    exhausted_ = true;
    changed_.notify_all();
    return nullptr;
  }

  static void finish(std::set<Result*>& owed, Result* result, Delivery delivery) {
    *result = std::move(delivery);
    owed.erase(result);
  }

  // False if the next result is not in, or another thread is delivering.
  bool deliver(Lock& lock) {
    if (failed_ || delivering_ || results_.empty() || !results_.front()) return false;
    const Delivery delivery = std::move(results_.front()).value_or(Delivery());
    results_.pop_front();
    results_.empty() ? changed_.notify_all() : changed_.notify_one();
    delivering_ = true;
    lock.unlock();
    const ScopeExit relock([&] {
      lock.lock();
      delivering_ = false;
    });
    if (delivery) delivery();
    return true;
  }

  const JobOptions& options_;
  const std::function<std::optional<Job>()>& next_;
  std::size_t most_ahead_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Result> results_;  // in the jobs' order
  bool delivering_ = false;
  bool exhausted_ = false;
  std::atomic<bool> failed_ = false;
};

}  // namespace

void run_jobs(const JobOptions& options, const std::function<std::optional<Job>()>& next) {
  JobLoop loop(options, next);
  std::vector<std::future<void>> others;
  try {
    if (options.coordinator != nullptr)
      others.push_back(
          std::async(std::launch::async, [&] { loop.work_through(*options.coordinator); }));
    for (int thread = 1; thread < options.threads; ++thread)
      others.push_back(std::async(std::launch::async, [&] { loop.work(); }));
  } catch (const std::system_error&) {
    loop.abandon();  // the system has no thread to spare
    throw;
  }
  loop.work();
  for (auto& other : others) other.get();
}

}  // namespace outback::cluster

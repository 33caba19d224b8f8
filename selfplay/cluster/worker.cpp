#include "outback/selfplay/cluster/worker.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "outback/engine/base/error.hpp"

namespace outback::cluster {
namespace {

template <class T>
class Queue {
 public:
  void push(T item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    pushed_.notify_one();
  }

  // Empty if there is none, unless it waits.
  std::optional<T> pop(bool waits = false) {
    std::unique_lock lock(mutex_);
    pushed_.wait(lock, [&] { return !waits || !items_.empty(); });
    if (items_.empty()) return std::nullopt;
    T first = std::move(items_.front());
    items_.pop_front();
    return first;
  }

 private:
  std::mutex mutex_;
  std::condition_variable pushed_;
  std::deque<T> items_;
};

class Worker {
 public:
  Worker(std::span<const GameEntry> games, std::span<const ServiceEntry> services)
      : games_(games), services_(services) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop_service(); }

  void work_until_farewell(Transport& transport) {
    const auto farewell = pack(Farewell());
    for (bool dismissed = false; !dismissed;) {
      attempt([&] {
        while (const auto bytes = outbox_.pop()) transport.send(0, *bytes);
        auto arrival = wait_briefly(transport);
        dismissed = arrival && arrival->bytes == *farewell;
        throw_if_interrupted();
        if (arrival && !dismissed && !stopped_) obey(unpack(std::move(arrival->bytes)));
      });
    }
  }

 private:
  void stop_service() {
    stopped_ = true;
    for (std::size_t i = 0; i < threads_.size(); ++i) tasks_.push(std::nullopt);
    threads_.clear();
    while (tasks_.pop()) {
    }
  }

  void obey(Message message) {
    if (auto* setup = std::get_if<Setup>(&message)) {
      stop_service();
      stopped_ = false;
      const auto entry = std::ranges::find(services_, setup->service, &ServiceEntry::name);
      service_ = entry->make(games_, std::move(setup->bytes), Deadline({.stop = &stopped_}));
    } else if (const auto* start = std::get_if<Start>(&message)) {
      while (std::ssize(threads_) < start->threads)
        threads_.emplace_back([this, shape = start->in_flight] { attempt([&] { work(shape); }); });
    } else if (auto* update = std::get_if<Update>(&message)) {
      service_->update(std::move(update->bytes));
    } else {
      tasks_.push(std::get<Task>(std::move(message)));
    }
  }

  void work(InFlight shape) {
    Flight flight(shape);
    while (!stopped_) {
      auto taken = flight.has_room() ? tasks_.pop(flight.size() == 0) : std::nullopt;
      if (!taken) {
        flight.advance();
        continue;
      }
      std::optional<Task>& task = *taken;
      if (!task) return;
      flight.add([this, id = task->id, began = Clock::now(),
                  work = service_->begin(std::move(task->bytes))](Questions& questions) {
        auto reply = work(questions);
        if (!reply) return false;
        reply->id = id;
        reply->seconds = seconds_since(began);
        outbox_.push(pack(std::move(*reply)));
        return true;
      });
    }
  }

  // The first failure is reported, and nothing more is obeyed.
  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      fail({Failure::Kind::bad_input, error.what()});
    } catch (const Interrupted&) {
      fail({Failure::Kind::interrupted, {}});
    } catch (const std::exception& error) {
      fail({Failure::Kind::other, error.what()});
    }
  }

  void fail(Failure failure) {
    if (!stopped_.exchange(true)) outbox_.push(pack(std::move(failure)));
  }

  std::span<const GameEntry> games_;
  std::span<const ServiceEntry> services_;
  std::atomic<bool> stopped_ = false;
  std::unique_ptr<Service> service_;
  Queue<std::optional<Task>> tasks_;  // an empty one ends a thread
  Queue<std::shared_ptr<const std::string>> outbox_;
  std::vector<std::jthread> threads_;
};

}  // namespace

void run_worker(Transport& transport, std::span<const GameEntry> games,
                std::span<const ServiceEntry> services, std::string_view build) {
  transport.send(0, pack(Hello{std::string(build), fair_threads(transport)}));
  Worker(games, services).work_until_farewell(transport);
  interrupt_requested = false;  // the job's status is rank 0's
  transport.send(0, pack(Farewell()));
}

}  // namespace outback::cluster

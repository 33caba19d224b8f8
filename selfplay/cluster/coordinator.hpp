#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "outback/search/budget.hpp"
#include "outback/selfplay/cluster/messages.hpp"
#include "outback/selfplay/cluster/transport.hpp"

namespace outback::cluster {

// The other ranks, as rank 0 sees them. One thread at a time may use it.
class Coordinator {
 public:
  explicit Coordinator(std::unique_ptr<Transport> transport);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;
  // Ends the job. Tasks that are still out are dropped.
  ~Coordinator();

  // Waits for every worker's hello, and refuses one that is not this build. Each is to keep
  // `threads` busy, or else its share of its cores.
  void wait_for_workers(std::string_view build, std::optional<int> threads);
  int ranks() const { return transport_->ranks(); }
  int fair_threads() const { return cluster::fair_threads(*transport_); }

  // Before any task. Tasks that are still out for an earlier service are dropped.
  void set_up(Setup setup, int threads_for_each_task = 1, InFlight in_flight = {});
  // The other ranks' threads, or their groups of threads for one task.
  int threads() const { return threads_; }

  bool has_room() const { return freest().room() > 0; }
  // `latest` gives the newest packed Update, and is called only if the worker is due one.
  void send(std::string task, std::function<void(Reply)> done,
            const std::function<std::shared_ptr<const std::string>()>& latest = {});
  // Waits a moment, and passes on a reply if one has come. A worker's failure is thrown here.
  void poll();

  // By rank, from 1.
  std::vector<std::int64_t> games_played() const;

 private:
  struct Worker {
    int rank = 0;
    int cores = 0;
    int threads = 0;
    int capacity = 0;  // for tasks in flight
    int tasks = 0;
    double seconds_each = 1;  // a running mean
    std::int64_t games = 0;
    std::shared_ptr<const std::string> update{};
    std::size_t bytes_since_update = 0;  // in its replies

    int room() const;
    bool is_due_an_update() const;
  };

  const Worker& freest() const;

  std::unique_ptr<Transport> transport_;
  std::vector<Worker> workers_;
  int threads_ = 0;
  std::map<std::int64_t, std::function<void(Reply)>> awaited_;  // by the task's id
  std::int64_t next_id_ = 0;
};

}  // namespace outback::cluster

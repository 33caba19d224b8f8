#pragma once

#include <optional>

#include "outback/selfplay/cluster/coordinator.hpp"

namespace outback::cluster {

// What is done with a job's result. It is never copied, so it can own a large one.
using Delivery = std::function<void()>;

// A game or a search, for one of this rank's threads or for another rank.
struct Job {
  // As a Flight's task, but it ends by giving its delivery.
  std::function<std::optional<Delivery>(Questions&)> advance;
  std::function<std::string()> pack_task{};
  std::function<Delivery(std::string reply)> unpack_reply{};
};

struct JobOptions {
  int threads = 1;
  InFlight in_flight{};
  Deadline deadline{};
  Coordinator* coordinator = nullptr;  // whose ranks have been set up, if any
};

// The one loop behind matches, tournaments, `selfplay` and many searches. It takes jobs until
// `next` has none, and makes their deliveries one at a time, in the jobs' order. Only so many run
// ahead of a slow delivery; with one thread and one in flight, none does.
//
// Once the deadline has passed it starts no more, and delivers those that had finished.
void run_jobs(const JobOptions& options, const std::function<std::optional<Job>()>& next);

}  // namespace outback::cluster

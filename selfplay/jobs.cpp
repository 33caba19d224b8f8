#include "outback/selfplay/jobs.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "outback/engine/interrupt.hpp"

namespace outback {

int available_threads() { return tbb::info::default_concurrency(); }

void run_jobs(int threads, const std::function<Job()>& next) {
  constexpr std::size_t jobs_ahead_per_thread = 16;
  const auto take = [&](tbb::flow_control& flow) {
    Job job = interrupt_requested ? Job() : next();
    if (!job) flow.stop();
    return job;
  };
  const auto run = [](const Job& job) {
    try {
      return job(tbb::this_task_arena::current_thread_index());
    } catch (const Interrupted&) {
      return Delivery();
    }
  };
  const auto deliver = [](const Delivery& delivery) {
    if (delivery) delivery();
  };

  using tbb::filter_mode;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        threads == 1 ? 1 : jobs_ahead_per_thread * threads,
        tbb::make_filter<void, Job>(filter_mode::serial_in_order, take) &
            tbb::make_filter<Job, Delivery>(filter_mode::parallel, run) &
            tbb::make_filter<Delivery, void>(filter_mode::serial_in_order, deliver));
  });
}

}  // namespace outback

#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "outback/selfplay/cluster/crew.hpp"

namespace outback {

// A crew's self-play. Games are taken in whatever order they arrive, so nothing waits for a slow
// hand, and the hands play on while the run saves or climbs its ladder.
class RemotePlay {
 public:
  RemotePlay(cluster::Crew& crew, cluster::TrainingBrief brief, const Model& model,
             int games_in_order);
  RemotePlay(const RemotePlay&) = delete;
  RemotePlay& operator=(const RemotePlay&) = delete;
  ~RemotePlay() { stopped_ = true; }

  int threads() const { return crew_.threads(); }
  // Cheap to call often.
  void publish(const Model& model);
  // The oldest games that are waiting, if any. Their numbers are only seeds. Throws a hand's
  // failure.
  std::optional<cluster::Reply> take();

 private:
  void keep_busy(std::int64_t games_before, int games_in_order);

  cluster::Crew& crew_;
  Clock::time_point published_;

  std::mutex mutex_;
  std::shared_ptr<const std::string> weights_;
  std::deque<cluster::Reply> inbox_;
  std::atomic<bool> stopped_ = false;
  std::future<void> exchange_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace outback

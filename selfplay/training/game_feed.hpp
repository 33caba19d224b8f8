#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "outback/engine/base/worker_pool.hpp"
#include "outback/selfplay/training/remote_play.hpp"
#include "outback/selfplay/training/unlearned_games.hpp"

namespace outback {

// Self-play for the learner, from the pool's threads and from other ranks. Games come in the order
// that they end, so nothing waits for a slow one. While too many are waiting, play pauses, and the
// threads are left with nothing to do but to help the learner.
class GameFeed {
 public:
  struct Options {
    std::int64_t first_number;
    InFlight in_flight;
    std::int64_t most_samples_waiting;
    cluster::Coordinator* coordinator;  // whose ranks have been set up for self-play, if any
  };

  // The references must outlive it, and it must outlive the pool's helpers.
  GameFeed(const AnyGame& game, const SelfPlayPlan& plan, const Latest<PlayingWeights>& weights,
           WorkerPool& pool, const Options& options, UnlearnedGames resumed);

  // The pool's background work.
  bool work(int thread);
  // For the pool's owner. If no game is waiting, it plays until they have this many samples, or for
  // a moment more than the first takes. None if the deadline passes first.
  std::optional<PlayedGame> next(std::int64_t samples_wanted, const Deadline& deadline);
  // Whoever drops the game last leaves it to a player to free, since the owner's time is serial.
  std::shared_ptr<const GameData> share(GameData game) const;
  void stop();
  // Once the pool has stopped too. Those in flight on other ranks are left out.
  UnlearnedGames take_unlearned();

  const RemotePlay* remote() const { return remote_ ? &*remote_ : nullptr; }

 private:
  struct Dropped {
    std::mutex mutex;
    std::vector<std::unique_ptr<const GameData>> games;
  };

  void add(std::vector<PlayedGame> games);
  UnfinishedGame next_game();

  WorkerPool& pool_;
  std::int64_t most_samples_waiting_;
  std::atomic<bool> stopped_ = false;
  Spares<SelfPlayer> players_;
  std::deque<SelfPlayStream> streams_;  // by thread
  std::optional<RemotePlay> remote_;
  std::shared_ptr<Dropped> dropped_ = std::make_shared<Dropped>();

  alignas(64) std::atomic<std::int64_t> samples_waiting_ = 0;
  std::atomic<int> games_waiting_ = 0;
  std::atomic<bool> paused_ = false;
  std::mutex mutex_;  // guards the rest
  std::deque<PlayedGame> waiting_;
  std::vector<UnfinishedGame> resumed_;  // not yet taken up
  std::int64_t next_number_;
};

}  // namespace outback

#pragma once

#include <functional>
#include <optional>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/observer.hpp"
#include "outback/selfplay/arena/manifest.hpp"
#include "outback/selfplay/arena/results.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"

namespace outback {

// Plays the games that a match or a tournament still lacks, and keeps them in a folder if asked.
class Tournament {
 public:
  // Another thread may end play by setting `stop`. The tournament sets it too, once it has heard
  // enough.
  Tournament(Results& results, PlayOptions options, cluster::Coordinator* coordinator,
             std::atomic<bool>& stop)
      : results_(results),
        options_(std::move(options)),
        coordinator_(coordinator),
        stopped_(stop) {}

  // Takes in the games already there. Throws an InputError, and changes nothing, if they were
  // played under other terms.
  void keep_in(const std::filesystem::path& folder, const Manifest::Anchor& anchor,
               Observer& observer);

  // Asks for so many of the series' games, which is a whole number of its groups. Series that begin
  // at different groups have different openings.
  void schedule(const Series& series, std::int64_t games, std::int64_t first_group = 0);
  std::int64_t games_scheduled() const { return scheduled_; }
  std::int64_t games_left() const { return left_; }
  // How many the folder holds.
  std::int64_t games_kept() const { return kept_; }

  // Every pairing plays an opening before any plays the next. `heard` is told each result in that
  // order, whatever the threads, and returns false to stop there.
  void play(const std::function<bool(const GameRecord&)>& heard);

 private:
  struct Quota {
    const Series* series;
    std::int64_t first;
    std::int64_t end;
  };

  Results& results_;
  PlayOptions options_;
  cluster::Coordinator* coordinator_;
  std::atomic<bool>& stopped_;
  std::optional<FolderLock> lock_;
  std::filesystem::path records_;
  std::vector<Quota> quotas_;
  std::int64_t scheduled_ = 0;
  std::int64_t left_ = 0;
  std::int64_t kept_ = 0;
};

}  // namespace outback

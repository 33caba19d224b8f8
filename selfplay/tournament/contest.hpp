#pragma once

#include <functional>
#include <optional>

#include "outback/nn/files.hpp"
#include "outback/selfplay/cluster/crew.hpp"
#include "outback/selfplay/tournament/results.hpp"

namespace outback {

// Plays the games that a match or a tournament still lacks, and keeps them in a folder if asked.
class Contest {
 public:
  Contest(Results& results, PlayOptions options, cluster::Crew* crew)
      : results_(results), options_(std::move(options)), crew_(crew) {}

  // Takes in the games already there. Throws an InputError, and changes nothing, if they were
  // played under other terms.
  void keep_in(const std::filesystem::path& folder,
               const std::function<void(double done)>& progress);

  // Asks for the series' games up to this total, which is a whole number of its groups.
  void schedule(const Series& series, std::int64_t games);
  std::int64_t games_scheduled() const { return scheduled_; }
  std::int64_t games_left() const { return left_; }
  // How many the folder holds.
  std::int64_t games_kept() const { return kept_; }

  // Every pairing plays an opening before any plays the next. `heard` is told each result in that
  // order, whatever the threads, and returns false to stop there.
  void play(const std::function<bool(const GameRecord&)>& heard);

 private:
  struct Order {
    const Series* series;
    std::int64_t games;
  };

  Results& results_;
  PlayOptions options_;
  cluster::Crew* crew_;
  std::optional<FolderLock> lock_;
  std::filesystem::path records_;
  std::vector<Order> orders_;
  std::int64_t scheduled_ = 0;
  std::int64_t left_ = 0;
  std::int64_t kept_ = 0;
};

}  // namespace outback

#pragma once

#include <future>
#include <map>
#include <memory>
#include <set>

#include "outback/engine/base/identity.hpp"
#include "outback/engine/base/worker_pool.hpp"
#include "outback/selfplay/storage/shard.hpp"

namespace outback {

// The games of every shard in a folder, or in its data folder, as one endless cycle. A shard that
// cannot be read is skipped with a warning, unless none can. A match's or a tournament's records
// serve too, and are made into samples a shard's worth at a time.
class ShardCycle {
 public:
  struct StoredGame {
    std::shared_ptr<const GameData> data;  // keeps its whole shard in memory
    std::uint64_t digest;                  // of its moves
  };

  ShardCycle(const AnyGame& game, const std::filesystem::path& folder, Warn warn,
             const TargetSettings& targets = {});

  // Of the files that a cycle of this folder reads, wherever they are and whatever their names.
  static Identity identity_of(const std::filesystem::path& folder);

  std::int64_t games() const { return games_; }
  // Quick for numbers in order, since the pool's free helpers read the next shards meanwhile. A
  // game of a shard that turns out to be damaged has no samples.
  StoredGame game(std::int64_t number, WorkerPool& pool);

 private:
  using Shard = std::function<std::vector<GameData>()>;  // loads it
  using Shards = std::map<std::int64_t, Shard>;          // by the games before them

  struct Loaded {
    std::vector<GameData> games;
    std::vector<std::uint64_t> digests;
  };
  using Loading = std::packaged_task<std::shared_ptr<const Loaded>()>;

  void add_shards(const std::filesystem::path& folder);
  void add_records(const std::filesystem::path& path, const TargetSettings& targets);
  static Loading loading_of(const Shard& shard);
  void read_ahead(Shards::const_iterator current, WorkerPool& pool);
  std::shared_ptr<const Loaded> load(Shards::const_iterator shard);

  const AnyGame& game_;
  Warn warn_;
  Shards shards_;
  std::set<std::int64_t> damaged_;
  std::int64_t games_ = 0;
  std::map<std::int64_t, std::future<std::shared_ptr<const Loaded>>> ahead_;
  std::int64_t loaded_first_ = -1;
  std::shared_ptr<const Loaded> loaded_;  // null for a damaged one
};

}  // namespace outback

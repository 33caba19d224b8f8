#include "outback/selfplay/storage/shard_cycle.hpp"

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

std::optional<fs::path> records_in(const fs::path& folder) {
  if (fs::exists(folder / RecordReader::file_name)) return folder / RecordReader::file_name;
  return folder.extension() == ".jsonl" ? std::optional(folder) : std::nullopt;
}

std::set<fs::path> shards_in(const fs::path& folder) {
  const fs::path data =
      fs::is_directory(RunFolder{folder}.data()) ? RunFolder{folder}.data() : folder;
  if (!fs::is_directory(data)) refuse("{} is not a folder", quote(folder.string()));
  std::set<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(data)) {
    if (entry.path().extension() == ".safetensors") paths.insert(entry.path());
  }
  if (paths.empty())
    refuse("{} holds no shards and no games.jsonl: 'outback selfplay' and 'match --out' write them",
           quote(data.string()));
  return paths;
}

}  // namespace

Identity ShardCycle::identity_of(const fs::path& folder) {
  const auto records = records_in(folder);
  Identity files;
  std::uintmax_t bytes = 0;
  for (const fs::path& path : records ? std::set{*records} : shards_in(folder)) {
    files.add_file(path);
    std::error_code unreadable;
    if (const auto size = fs::file_size(path, unreadable); !unreadable) bytes += size;
  }
  std::uint64_t digest = 0;
  for (const auto& [name, each] : files.parts) digest = hash_of(digest, hash_text(each));
  return {formatted("{} bytes", bytes), {{"content", formatted("{:016x}", digest)}}};
}

ShardCycle::ShardCycle(const AnyGame& game, const fs::path& folder, Warn warn,
                       const TargetSettings& targets)
    : game_(game), warn_(std::move(warn)) {
  if (records_in(folder)) {
    add_records(folder, targets);
  } else {
    add_shards(folder);
  }
}

void ShardCycle::add_records(const fs::path& path, const TargetSettings& targets) {
  constexpr int games_at_once = 256;
  RecordReader reader(path);
  for (auto place = reader.bookmark(); reader.next(); place = reader.bookmark()) {
    in_context(reader.context(), [&] {
      if (const std::string spec = reader.record(false).game; spec != game_.facts().spec)
        refuse("it is a game of {}, not of {}", quote(spec), game_.facts().spec);
    });
    if (games_++ % games_at_once != 0) continue;
    shards_[games_ - 1] = [&game = game_, path, targets, place] {
      std::vector<GameData> games;
      RecordReader part(path);
      for (part.go_to(place); games.size() < games_at_once && part.next();) {
        games.push_back(in_context(
            part.context(), [&] { return data_of_record(game, part.record(true), targets); }));
      }
      games.resize(games_at_once);  // in case the file has been cut short meanwhile
      return games;
    };
  }
  if (games_ == 0) refuse("{} holds no games", quote(path.string()));
}

void ShardCycle::add_shards(const fs::path& folder) {
  std::vector<std::string> unreadable;
  for (const fs::path& path : shards_in(folder)) {
    std::optional<ShardInfo> info;
    try {
      info = ShardInfo::read(path);
    } catch (const InputError& error) {
      unreadable.emplace_back(error.what());
      continue;
    }
    info->require_game(game_);
    shards_[games_] = [&game = game_, shard = *info] { return shard.load(game); };
    games_ += info->games;
  }
  if (shards_.empty()) throw InputError(unreadable.front());
  for (const std::string& cause : unreadable) warn_(cause + ". It is skipped");
}

ShardCycle::Loading ShardCycle::loading_of(const Shard& shard) {
  return Loading([shard]() -> std::shared_ptr<const Loaded> {
    const auto loaded = std::make_shared<Loaded>();
    loaded->games = shard();
    for (const GameData& each : loaded->games) loaded->digests.push_back(each.record.digest().game);
    return loaded;
  });
}

// Reading a shard is several times quicker than learning from it.
void ShardCycle::read_ahead(Shards::const_iterator current, WorkerPool& pool) {
  auto next = current;
  for (int wanted = std::min(1 + pool.threads() / 4, 8); wanted > 0; --wanted) {
    if (++next == shards_.end()) next = shards_.begin();
    if (next == current || pool.free_helpers() == 0) return;
    if (ahead_.contains(next->first) || damaged_.contains(next->first)) continue;
    const auto loading = std::make_shared<Loading>(loading_of(next->second));
    ahead_[next->first] = loading->get_future();
    pool.set_aside(WorkerPool::Work::shared, [loading] { (*loading)(); });
  }
}

std::shared_ptr<const ShardCycle::Loaded> ShardCycle::load(Shards::const_iterator shard) {
  if (damaged_.contains(shard->first)) return nullptr;
  try {
    if (const auto read = ahead_.extract(shard->first)) return read.mapped().get();
    Loading loading = loading_of(shard->second);
    loading();
    return loading.get_future().get();
  } catch (const InputError& error) {
    damaged_.insert(shard->first);
    if (damaged_.size() == shards_.size()) throw;
    warn_(formatted("{}. It is skipped", error.what()));
    return nullptr;
  }
}

ShardCycle::StoredGame ShardCycle::game(std::int64_t number, WorkerPool& pool) {
  const auto shard = std::prev(shards_.upper_bound(number % games_));
  if (shard->first != loaded_first_) {
    read_ahead(shard, pool);
    loaded_ = load(shard);
    loaded_first_ = shard->first;
  }
  if (!loaded_) return {std::make_shared<GameData>(), 0};
  const std::int64_t index = number % games_ - shard->first;
  return {{loaded_, &loaded_->games[index]}, loaded_->digests[index]};
}

}  // namespace outback

#include "outback/selfplay/training/unlearned_games.hpp"

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/shard.hpp"

namespace outback {
namespace {

constexpr Format unlearned_format{"outback-unlearned", 1};

}  // namespace

// The finished games are as in a shard. Each of the others has a tensor, named by its number and
// its random stream.
void UnlearnedGames::save(const RunFolder& folder, const Signature& signature,
                          std::int64_t games) const {
  ShardWriter shard;
  for (const GameData& game : finished) shard.add({std::shared_ptr<void>(), &game});
  TensorFile file = finished.empty() ? TensorFile() : shard.to_file(signature, "train");
  file.metadata["after_games"] = std::to_string(games);
  for (const auto& [number, chance, progress] : unfinished) {
    file.tensors[formatted("unfinished {} {}", number, static_cast<std::int64_t>(chance))] =
        Tensor::of<float>(progress, {std::ssize(progress)});
  }
  file.save(folder.unlearned(), unlearned_format);
}

UnlearnedGames UnlearnedGames::load(const RunFolder& folder, const AnyGame& game,
                                    std::int64_t games) {
  if (!std::filesystem::exists(folder.unlearned())) return {};
  return in_context(quote(folder.unlearned().string()), [&] {
    const TensorFile file = TensorFile::load(folder.unlearned(), unlearned_format);
    UnlearnedGames loaded;
    if (file.integer("after_games") != games) return loaded;
    if (file.metadata.contains("games")) loaded.finished = games_in_shard(game, file);
    for (const auto& [name, tensor] : file.tensors) {
      const auto parts = words(name);
      if (parts.size() != 3) continue;
      const auto progress =
          find_tensor(file.tensors, name, dtype_of<float>, {any_size}).values<float>();
      loaded.unfinished.push_back({parse_integer("a game's number", parts[1], 0, most_games),
                                   static_cast<std::uint64_t>(to_integer(parts[2]).value_or(0)),
                                   {progress.begin(), progress.end()}});
    }
    return loaded;
  });
}

}  // namespace outback

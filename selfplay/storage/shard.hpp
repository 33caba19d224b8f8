#pragma once

// A shard is consecutive games' samples and records in one file. docs/formats.md lists its tensors.

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback {

inline constexpr Format shard_format{"outback-shard", 1};

// Gathers games until they are written.
class ShardWriter {
 public:
  void add(std::shared_ptr<const GameData> game);

  std::int64_t games() const { return std::ssize(games_); }
  bool is_full() const;

  TensorFile to_file(const Signature& signature, const std::string& source) const;
  // Writes the shard in `folder`, named for its games' numbers, and starts an empty one. `source`
  // says who played.
  std::filesystem::path write(const std::filesystem::path& folder, const Signature& signature,
                              const std::string& source);

 private:
  std::vector<std::shared_ptr<const GameData>> games_;
  std::vector<std::int32_t> game_offsets_{0};  // of their samples
  std::size_t moves_ = 0;
};

// What a shard's header says.
struct ShardInfo {
  std::filesystem::path path;
  std::int64_t first_game;
  std::int64_t games;
  std::int64_t samples;
  std::string source;
  Signature signature;

  // These throw an InputError that names the file.
  static ShardInfo read(const std::filesystem::path& path);
  void require_game(const AnyGame& game) const;
  // Features that are not the game's present ones are made again from the records.
  std::vector<GameData> load(const AnyGame& game) const;
  // The text of each game's record.
  std::vector<std::string> records() const;
};

// The same as ShardInfo::load, for a shard that is in memory.
std::vector<GameData> games_in_shard(const AnyGame& game, const TensorFile& file);

// Files in the folder that are named as shards, by first game number. The folder may be missing.
std::map<std::int64_t, std::filesystem::path> list_shards(const std::filesystem::path& folder);

}  // namespace outback

#pragma once

// A shard is consecutive games' samples and records in one file. docs/formats.md lists its tensors.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "outback/selfplay/any_game.hpp"

namespace outback {

inline constexpr Format shard_format{"outback-shard", 1};

// Gathers games until they are written.
class ShardWriter {
 public:
  void add(const GameData& game);

  std::int64_t games() const { return std::ssize(game_offsets_) - 1; }
  bool is_full() const;

  // Writes the shard in `folder`, named for its games' numbers, and starts an empty one. `source`
  // says who played.
  std::filesystem::path write(const std::filesystem::path& folder, const Signature& signature,
                              const std::string& source);

 private:
  GameData all_;
  std::string records_;
  std::vector<std::int32_t> game_offsets_{0};
  std::int64_t first_game_ = 0;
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
  // Features that are not the game's present ones are made again from the records.
  std::vector<GameData> load(const AnyGame& game) const;
  // The text of each game's record.
  std::vector<std::string> records() const;
};

// Files in the folder that are named as shards, by first game number. The folder may be missing.
std::map<std::int64_t, std::filesystem::path> list_shards(const std::filesystem::path& folder);

// The games of every shard in a folder, or in its data folder, as one endless cycle.
class ShardCycle {
 public:
  ShardCycle(const AnyGame& game, const std::filesystem::path& folder);

  std::int64_t games() const { return games_; }
  // Quick for numbers in order, since one shard at a time is in memory.
  GameData game(std::int64_t number);

 private:
  const AnyGame& game_;
  std::map<std::int64_t, ShardInfo> shards_;  // by the games before them
  std::int64_t games_ = 0;
  std::int64_t loaded_first_ = -1;
  std::vector<GameData> loaded_;
};

}  // namespace outback

#pragma once

#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/training/self_play/player.hpp"

namespace outback {

// The games that a stop leaves in flight, or waiting for the learner. A resume takes them up, so
// that short stretches of training add up to a long one.
struct UnlearnedGames {
  std::vector<GameData> finished{};
  std::vector<UnfinishedGame> unfinished{};

  // They belong to the save after `games`, and are not loaded for any other.
  void save(const RunFolder& folder, const Signature& signature, std::int64_t games) const;
  // Throws an InputError that names the file.
  static UnlearnedGames load(const RunFolder& folder, const AnyGame& game, std::int64_t games);
};

}  // namespace outback

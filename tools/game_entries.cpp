#include "outback/tools/game_entries.hpp"

#include "outback/selfplay/game_entry.hpp"
#include "outback/tools/games.hpp"

namespace outback {
namespace {

template <class... Games>
struct Entries {
  std::array<GameEntry, sizeof...(Games)> list{game_entry<Games>()...};
};

}  // namespace

std::span<const GameEntry> built_in_games() {
  static const BuiltInGames<Entries> entries;
  return entries.list;
}

}  // namespace outback

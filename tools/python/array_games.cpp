#include "outback/tools/python/array_games.hpp"

#include "outback/selfplay/arrays/detail/array_game.hpp"
#include "outback/tools/game_entries.hpp"
#include "outback/tools/games.hpp"

#ifdef OUTBACK_OWN_GAME
#include "outback/selfplay/game_entry.hpp"
#include OUTBACK_OWN_GAME_HEADER
#endif

namespace outback::python {
namespace {

template <class... Games>
struct ArrayGames {
  static std::shared_ptr<const ArrayGame> make(const Spec& spec) {
    std::shared_ptr<const ArrayGame> made;
    ((spec.name() == Games::name ? made.reset(new detail::ArrayGameOf<Games>(Games(spec)))
                                 : void()),
     ...);
    return made;
  }
};

}  // namespace

std::span<const GameEntry> package_games() {
  static const std::vector<GameEntry> games = [] {
    std::vector<GameEntry> all(built_in_games().begin(), built_in_games().end());
#ifdef OUTBACK_OWN_GAME
    all.push_back(game_entry<OUTBACK_OWN_GAME>());
#endif
    return all;
  }();
  return games;
}

Rules::Rules(std::string_view text)
    : any(make_game(package_games(), text)),
      arrays(BuiltInGames<ArrayGames>::make(Spec(facts().spec))) {
#ifdef OUTBACK_OWN_GAME
  if (!arrays) arrays = ArrayGames<OUTBACK_OWN_GAME>::make(Spec(facts().spec));
#endif
}

}  // namespace outback::python

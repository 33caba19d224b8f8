#include "outback/selfplay/games/any_game.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

std::unique_ptr<AnyEpisode> replay_by(void (AnyEpisode::*play)(std::string_view),
                                      const AnyGame& game, const GameRecord& record,
                                      std::size_t plies,
                                      const std::function<void(const AnyEpisode&)>& visit) {
  auto episode = game.episode(record.start, 0);
  auto deal = record.deals.begin();
  for (std::size_t ply = 0;; ++ply) {
    if (episode->awaits_deal() && deal != record.deals.end()) episode->accept_deal(*deal++);
    if (visit) visit(*episode);
    if (ply == std::min(plies, record.moves.size())) return episode;
    std::invoke(play, *episode, record.moves[ply]);
  }
}

}  // namespace

std::shared_ptr<const AnyGame> make_game(std::span<const GameEntry> games, std::string_view text,
                                         std::string_view position) {
  const std::string context = "the game " + quote(text);
  const Spec spec = in_context(context, [&] { return Spec(text); });
  const auto entry = std::ranges::find(games, spec.name(), &GameEntry::name);
  if (entry == games.end()) {
    std::vector<std::string_view> names;
    for (const GameEntry& game : games) names.push_back(game.name);
    refuse("unknown game {}: the games are {}", quote(spec.name()), join(names, ", "));
  }
  return in_context(context, [&] {
    spec.check_keys(entry->keys);
    return entry->make(spec, position);
  });
}

std::unique_ptr<AnyEpisode> replay(const AnyGame& game, const GameRecord& record, std::size_t plies,
                                   const std::function<void(const AnyEpisode&)>& visit) {
  return replay_by(&AnyEpisode::play, game, record, plies, visit);
}

std::unique_ptr<AnyEpisode> replay_whole(const AnyGame& game, const GameRecord& record) {
  const auto own = record.game == game.facts().spec ? nullptr : game.under_rules(record.game);
  if (own && own->facts().teams != game.facts().teams)
    refuse("it has a record of {}", quote(record.game));
  return replay(own ? *own : game, record, record.moves.size());
}

Analysis Analysis::of_move(const std::string& move, std::int64_t sims) {
  return {move, {}, sims, when_asked([move, sims] {
            return Candidates{{move, sims, {}, 1, 1, {move}}};
          })};
}

GameData data_of_record(const AnyGame& game, GameRecord record, const TargetSettings& settings) {
  const auto played = replay_by(&AnyEpisode::play_as_target, game, record, record.moves.size(), {});
  GameData data;
  if (played->result() != unfinished || (record.ending == Ending::draw && played->is_stand_off()))
    data = played->data(settings, hash_of(record.seed, hash_text(join(record.moves, ""))),
                        Seats().set(), false);
  data.record = std::move(record);
  return data;
}

}  // namespace outback

#include "outback/tools/web/open_games.hpp"

#include <algorithm>
#include <random>

#include "outback/tools/web/frames.hpp"
#include "outback/tools/web/refusal.hpp"

namespace outback::web {

std::string OpenGames::add(cli::Sitting sitting) {
  constexpr double idle_seconds = 1800;
  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= most) {
    const auto spare = std::ranges::min_element(entries_, {}, [](const auto& named) {
      return std::pair(!named.second->over, named.second->used);
    });
    if (!spare->second->over && seconds_since(spare->second->used) < idle_seconds) {
      throw Refusal(Refusal::too_many,
                    formatted("{} games are open, which is the most: finish one, or leave it alone "
                              "for {} minutes",
                              most, idle_seconds / 60));
    }
    entries_.erase(spare);
  }
  std::random_device device;
  const std::string id = formatted("{:08x}{:08x}{:08x}", device(), device(), device());
  entries_[id] = std::make_shared<Entry>(std::move(sitting));
  return id;
}

void OpenGames::close(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(id);
}

Json OpenGames::with(const std::string& id, const std::function<Json(cli::Sitting&)>& action) {
  std::shared_ptr<Entry> entry;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(id);
    if (found == entries_.end())
      throw Refusal(Refusal::not_found, "that game is no longer open: start a new one");
    entry = found->second;
    entry->used = Clock::now();
  }
  const std::scoped_lock lock(entry->mutex);
  Json answer = action(entry->sitting);
  entry->over = entry->sitting.is_over();
  return answer;
}

Json sitting_json(const std::string& id, const cli::Sitting& sitting) {
  const auto view = sitting.view();
  const auto played = sitting.played();
  Json moves = Json::array();
  for (const auto& [seat, move, paths] : played) {
    // Only the last round of moves is drawn.
    const bool recent = moves.size() + max_seats >= played.size();
    moves.push_back(move_json(seat, move, recent ? paths : std::span<const Path>()));
  }
  Json state{{"id", id},
             {"game", game_json(sitting.game())},
             {"seat", sitting.seat()},
             {"names", sitting.names()},
             {"frame", frame_json(sitting.game(), *view)},
             {"moves", moves},
             {"gestures", Json::array()},
             {"can_undo", sitting.can_undo()},
             {"seen", nullptr}};
  if (sitting.awaits_person()) {
    const AnyEpisode::Seen seen = sitting.seen();
    state["gestures"] = gestures_json(*view);
    state["seen"] = {{"position", seen.origin}, {"moves", seen.moves}};
  }
  return state;
}

}  // namespace outback::web

#include "outback/tools/server/frames.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/bots/human_game.hpp"
#include "outback/selfplay/games/describe.hpp"

namespace outback::server {
namespace {

Json pieces_json(std::span<const Scene::Piece> pieces) {
  Json listed = Json::array();
  for (const auto& [seat, place, mark, label] : pieces) {
    listed.push_back({{"seat", seat}, {"place", place}});
    if (!mark.empty()) listed.back()["mark"] = mark;
    if (!label.empty()) listed.back()["label"] = label;
  }
  return listed;
}

Json scene_json(const Scene& scene) {
  return {{"pieces", pieces_json(scene.pieces)},
          {"notes", scene.notes},
          {"hands", scene.hands},
          {"pile", scene.pile},
          {"situation", scene.situation}};
}

bool can_decide(const AnyEpisode& episode) {
  try {
    episode.require_decision();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void require_short(const GameRecord& record) {
  if (record.moves.size() <= most_plies) return;
  refuse("the game has {} moves, and the page replays at most {}: use 'outback show --record'",
         record.moves.size(), most_plies);
}

// In a hidden game the search values every move, and the next seat's value rests on other cards.
std::optional<float> loss_of(const Analysis& before, Seat mover, std::string_view move,
                             const std::optional<Values>& after, bool hidden) {
  if (move == before.move) return 0;
  if (!before.value) return std::nullopt;
  const Analysis::Candidates& candidates = before.candidates.get();
  const auto played = std::ranges::find(candidates, move, &Candidate<std::string>::move);
  std::optional<float> value;
  if (hidden && played != candidates.end()) value = played->value;
  if (!hidden && after) value = (*after)[mover];
  return value ? std::optional(std::max(0.0F, *before.value - *value)) : std::nullopt;
}

// Whether a move's value rests on too little to be shown as advice. One that seems to beat the best
// move's, after less search, has most likely not met its refutation.
bool is_unsure(const Candidate<std::string>& move, const Candidate<std::string>& best) {
  constexpr std::int64_t fewest_visits = 30;
  if (move.proven) return false;
  return move.visits < fewest_visits ||
         (move.value > best.value && 10 * move.visits < 9 * best.visits);
}

}  // namespace

Json game_json(const AnyGame& game) {
  const AnyGame::Facts& facts = game.facts();
  return {{"name", facts.name},
          {"spec", facts.spec},
          {"seats", facts.seats},
          {"teams", facts.teams},
          {"seat_names", facts.cast.names}};
}

Json frame_json(const AnyGame& game, const AnyEpisode& episode) {
  Json frame = position_json(game, episode);
  if (const auto scene = episode.display().scene()) {
    frame["scene"] = scene_json(*scene);
  } else {
    frame["picture"] = episode.display().picture({});
  }
  return frame;
}

Json move_json(Seat seat, std::string_view move, std::span<const Path> paths, const Story& story) {
  Json drawn_paths = Json::array();
  for (const Path& path : paths) {
    drawn_paths.push_back({{"seat", path.seat}, {"places", path.places}, {"mark", path.mark}});
  }
  Json object{{"seat", seat}, {"move", move}, {"paths", drawn_paths}, {"told", story.told}};
  if (!story.captured.empty()) object["captured"] = pieces_json(story.captured);
  if (story.ends_deal) object["ends_deal"] = true;
  return object;
}

Json move_json(const AnyEpisode& before, std::string_view move, std::optional<Seat> listener) {
  return move_json(before.turn(), before.spelling(move), before.display().paths(move),
                   before.display().story(move, listener));
}

Json gestures_json(const AnyEpisode& episode) {
  Json gestures = Json::array();
  if (!can_decide(episode)) return gestures;
  for (const auto& [move, paths] : episode.display().gestures()) {
    const Story story = episode.display().story(move, episode.turn());
    gestures.push_back(move_json(episode.turn(), move, paths, story));
    gestures.back()["advice"] = story.advice;
    gestures.back()["spelling"] = episode.spelling(move);
  }
  return gestures;
}

Json drawn_analysis(const AnyEpisode& episode, const Analysis& analysis, double seconds,
                    const std::string& played) {
  constexpr std::size_t most_candidates = 12;
  Json object = analysis_json(analysis, seconds);
  auto& candidates = object["candidates"].get_ref<Json::array_t&>();
  if (candidates.size() > most_candidates) {
    const auto is_unplayed = [&](const Json& candidate) { return candidate["move"] != played; };
    candidates.erase(
        std::remove_if(candidates.begin() + most_candidates, candidates.end(), is_unplayed),
        candidates.end());
  }
  const Analysis::Candidates& searched = analysis.candidates.get();
  for (Json& candidate : candidates) {
    const auto own = std::ranges::find(searched, candidate["move"].get<std::string>(),
                                       &Candidate<std::string>::move);
    candidate["unsure"] = is_unsure(*own, searched.front());
    candidate["advice"] =
        episode.display().story(candidate["move"].get<std::string>(), episode.turn()).advice;
    const auto ahead = episode.snapshot(std::nullopt);
    for (Json& step : candidate["line"]) {
      const std::string move = step;
      step = move_json(*ahead, move, std::nullopt);
      ahead->play(move);
    }
  }
  return object;
}

Json drawn_plan(const AnyGame& game, const RacePlan& plan) {
  Json frames = Json::array();
  Json moves = Json::array();
  for (std::size_t step = 0; step < plan.positions.size(); ++step) {
    const auto episode = game.episode(plan.positions[step], 0);
    frames.push_back(frame_json(game, *episode));
    if (step < plan.moves.size())
      moves.push_back(move_json(*episode, plan.moves[step], std::nullopt));
  }
  return {{"frames", frames}, {"moves", moves}, {"optimal", plan.optimal}};
}

Json replay_json(const AnyGame& game, const GameRecord& record) {
  require_short(record);
  Json frames = Json::array();
  Json moves = Json::array();
  replay(game, record, record.moves.size(), [&](const AnyEpisode& episode) {
    const std::size_t ply = frames.size();
    frames.push_back(frame_json(game, episode));
    if (ply < record.moves.size()) {
      moves.push_back(move_json(episode, record.moves[ply], std::nullopt));
    } else if (record.ending == Ending::draw && episode.result() == unfinished) {
      frames.back()["over"] = true;
      if (frames.back().contains("scene"))
        frames.back()["scene"]["situation"] = "Self-play ended this stand-off as a draw.";
    }
  });
  Json forfeit;
  if (record.forfeiter >= 0) {
    forfeit = {
        {"seat", record.forfeiter}, {"end", name_of(record.ending)}, {"reason", record.reason}};
  }
  return {{"game", game_json(game)},
          {"names", record.bots},
          {"frames", frames},
          {"moves", moves},
          {"forfeit", forfeit}};
}

Json review_json(const AnyGame& game, const GameRecord& record, const std::atomic<bool>& stop) {
  require_short(record);
  constexpr int sims = 400;
  constexpr double most_ms = 20'000;
  constexpr std::size_t solved_plies = 24;  // from the end. Before those the solver only costs time
  Budget budget{.sims = sims,
                .ms = most_ms / static_cast<double>(record.moves.size() + 1),
                .stop = &stop,
                .analyse = true};
  const std::string reviewer = formatted("{}:sims={}", house_bot(game), sims);
  const auto bot = game.bot(parse_bot(game, reviewer));
  const int teams = game.facts().teams;

  Json values = Json::array();
  Json verdicts = Json::array();
  Analysis last;
  Seat mover = 0;
  std::string move;
  std::string advice;
  replay(game, record, record.moves.size(), [&](const AnyEpisode& episode) {
    const std::size_t ply = values.size();
    Analysis now;
    if (can_decide(episode)) {
      bot->new_game({episode.turn(), hash_of(record.seed, Stream::bot, ply)});
      budget.seeks_proofs = ply + solved_plies >= record.moves.size();
      now = bot->analyse(episode, budget);
    } else if (episode.result() != unfinished) {
      now.values.emplace();
      for (Team team = 0; team < teams; ++team)
        (*now.values)[team] = static_cast<float>(2 * score_of(episode.result(), team, teams) - 1);
    }
    values.push_back(now.values ? Json(std::span(*now.values).first(teams)) : Json());
    if (ply > 0) {
      const auto loss = loss_of(last, mover, move, now.values, game.facts().hidden);
      verdicts.push_back({{"best", last.move}, {"advice", advice}, {"loss", figure(loss)}});
    }
    if (ply < record.moves.size()) move = episode.spelling(record.moves[ply]);
    advice = now.move.empty() ? "" : episode.display().story(now.move, std::nullopt).advice;
    mover = episode.turn();
    last = std::move(now);
  });
  return {{"bot", reviewer}, {"values", values}, {"verdicts", verdicts}};
}

}  // namespace outback::server

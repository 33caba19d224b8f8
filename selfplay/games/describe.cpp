#include "outback/selfplay/games/describe.hpp"

#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

std::vector<Seat> winners(const AnyGame& game, Result result) {
  std::vector<Seat> seats;
  for (Seat seat = 0; seat < game.facts().seats; ++seat) {
    if (seat % game.facts().teams == result) seats.push_back(seat);
  }
  return seats;
}

std::string status_text(const AnyGame& game, const AnyEpisode& episode) {
  if (episode.awaits_deal()) return "The next step is a deal.";
  const auto& names = game.facts().cast.names;
  const std::string situation = episode.display().scene().value_or(Scene()).situation;
  const auto explained = [&](const std::string& status) {
    return situation.empty() ? status : status + " " + situation;
  };
  if (episode.result() == unfinished) return explained(names[episode.turn()] + " is to move.");
  if (episode.result() == drawn) return explained("The game is a draw.");
  std::vector<std::string> won;
  for (const Seat seat : winners(game, episode.result())) won.push_back(names[seat]);
  return formatted("{} {} won.", join(won, " and "), won.size() == 1 ? "has" : "have");
}

void add_proof(const std::optional<Proven>& proven, Json& object) {
  object["proven"] = proven ? Json(name_of(proven->outcome)) : Json();
  object["plies"] = proven ? Json(proven->plies) : Json();
}

}  // namespace

Json position_json(const AnyGame& game, const AnyEpisode& episode) {
  return {{"position", episode.position()},
          {"turn", episode.turn()},
          {"over", episode.result() != unfinished},
          {"winners", winners(game, episode.result())}};
}

std::string position_picture(const AnyGame& game, const AnyEpisode& episode, Ink ink) {
  return formatted("{}\n{}\n{}\n", episode.display().picture(ink), episode.position(),
                   status_text(game, episode));
}

Json analysis_json(const Analysis& analysis, double seconds) {
  Json candidates = Json::array();
  for (const auto& candidate : analysis.candidates.get()) {
    candidates.push_back({{"move", candidate.move},
                          {"visits", candidate.visits},
                          {"value", figure(candidate.value)},
                          {"prior", figure(candidate.prior)},
                          {"line", candidate.line}});
    add_proof(candidate.proven, candidates.back());
  }
  Json object{{"move", analysis.move},
              {"value", figure(analysis.value)},
              {"sims", analysis.sims},
              {"seconds", figure(seconds)}};
  add_proof(analysis.proven, object);
  object["candidates"] = candidates;
  return object;
}

std::string_view name_of(Proven::Outcome outcome) {
  constexpr std::array<std::string_view, 3> names{"win", "draw", "loss"};
  return names[static_cast<int>(outcome)];
}

std::string proof_text(const Proven& proven) {
  return formatted("{} in {} {}", name_of(proven.outcome), proven.plies,
                   proven.plies == 1 ? "ply" : "plies");
}

}  // namespace outback

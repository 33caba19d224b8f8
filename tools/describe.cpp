#include "outback/tools/describe.hpp"

#include "outback/engine/text.hpp"

namespace outback::cli {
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
  if (episode.result() == unfinished) return formatted("Seat {} is to move.", episode.turn());
  if (episode.result() == drawn) return "The game is a draw.";
  std::vector<std::string> seats;
  for (const Seat seat : winners(game, episode.result())) seats.push_back(std::to_string(seat));
  return seats.size() == 1 ? formatted("Seat {} has won.", seats[0])
                           : formatted("Seats {} have won.", join(seats, " and "));
}

}  // namespace

Json position_json(const AnyGame& game, const AnyEpisode& episode) {
  return {{"position", episode.position()},
          {"turn", episode.turn()},
          {"over", episode.result() != unfinished},
          {"winners", winners(game, episode.result())}};
}

std::string position_picture(const AnyGame& game, const AnyEpisode& episode) {
  return formatted("{}\n{}\n{}\n", episode.picture({wants_colour()}), episode.position(),
                   status_text(game, episode));
}

Json analysis_json(const Analysis& analysis, double seconds) {
  Json candidates = Json::array();
  for (const auto& candidate : analysis.candidates) {
    candidates.push_back({{"move", candidate.move},
                          {"visits", candidate.visits},
                          {"value", figure(candidate.value)},
                          {"prior", figure(candidate.prior)},
                          {"line", candidate.line}});
  }
  return {{"move", analysis.move},
          {"value", figure(analysis.value)},
          {"sims", analysis.sims},
          {"seconds", figure(seconds)},
          {"candidates", candidates}};
}

}  // namespace outback::cli

#include "outback/tools/commands/commands.hpp"
#include "outback/tools/output.hpp"
#include "outback/tools/positions.hpp"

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
  if (episode.result() == unfinished) return std::format("Seat {} is to move.", episode.turn());
  if (episode.result() == drawn) return "The game is a draw.";
  std::vector<std::string> seats;
  for (const Seat seat : winners(game, episode.result())) seats.push_back(std::to_string(seat));
  return seats.size() == 1 ? std::format("Seat {} has won.", seats[0])
                           : std::format("Seats {} have won.", join(seats, " and "));
}

Json describe(const AnyGame& game, const AnyEpisode& episode) {
  return {{"position", episode.position()},
          {"turn", episode.turn()},
          {"over", episode.result() != unfinished},
          {"winners", winners(game, episode.result())}};
}

std::string draw(const AnyGame& game, const AnyEpisode& episode) {
  return std::format("{}\n{}\n{}\n", episode.picture(), episode.position(),
                     status_text(game, episode));
}

int run(const Arguments& arguments) {
  return for_each_position(arguments, [&](const AnyGame& game, const AnyEpisode& episode) {
    if (arguments.json()) {
      print(describe(game, episode));
    } else {
      print_text(draw(game, episode));
    }
  });
}

}  // namespace

Command show_command() {
  return {"show",
          "Play any moves, and draw the board",
          "outback show billabong --position 'rg race r R3,3 R3,5 G6,1' --move 'J 3,5 3,3 6,1'",
          {game_option, position_option, move_option},
          run};
}

}  // namespace outback::cli

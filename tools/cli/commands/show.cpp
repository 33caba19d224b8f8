#include <iostream>

#include <unistd.h>

#include "outback/selfplay/games/describe.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/tools/cli/commands/commands.hpp"
#include "outback/tools/cli/output.hpp"
#include "outback/tools/cli/positions.hpp"

namespace outback::cli {
namespace {

std::string ending_text(const GameRecord& record) {
  if (record.forfeiter < 0) return "";
  return formatted("Seat {} forfeits ({}): {}", record.forfeiter, name_of(record.ending),
                   printable(record.reason));
}

// At a terminal, each position waits for Enter.
void step_through(const Arguments& arguments, const GameRecord& record) {
  const auto game = make_game(arguments.games(), record.game);
  if (arguments.has("GAME") && arguments.game()->facts().name != game->facts().name) {
    refuse("it is a game of {}", game->facts().name);
  }
  const auto only = arguments.integer("--ply", 0, std::ssize(record.moves));
  bool waits =
      !only && !arguments.json() && ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0;
  for (std::size_t seat = 0; seat < record.bots.size() && !arguments.json(); ++seat) {
    print_text(formatted("Seat {}: {}", seat, printable(record.bots[seat])));
  }
  std::int64_t ply = -1;
  const auto last =
      replay(*game, record, only.value_or(record.moves.size()), [&](const AnyEpisode& episode) {
        throw_if_interrupted();
        ++ply;
        if (only && ply != *only) return;
        if (arguments.json()) {
          Json object = position_json(*game, episode);
          object.update({{"ply", ply}, {"move", ply > 0 ? Json(record.moves[ply - 1]) : Json()}});
          print(object);
          return;
        }
        const std::string heading = ply == 0
                                        ? "The start"
                                        : formatted("Move {} of {}: {}", ply, record.moves.size(),
                                                    printable(record.moves[ply - 1]));
        print_text(
            formatted("\n{}\n{}", heading, position_picture(*game, episode, {wants_colour()})));
        if (!waits || ply == std::ssize(record.moves)) return;
        std::cout << "(Enter for the next move, Ctrl-C to stop) " << std::flush;
        std::string ignored;
        waits = read_line(std::cin, ignored, 0);
      });
  if (ply < std::ssize(record.moves)) return;
  const bool ended_early =
      last->result() == unfinished && record.forfeiter < 0 && last->is_stand_off();
  GameRecord replayed;
  replayed.set_result(ended_early ? drawn : last->result(), game->facts().seats,
                      game->facts().teams);
  if (record.forfeiter < 0 && replayed.result != record.result)
    refuse("its moves do not lead to its result");
  if (!arguments.json())
    print_text(ended_early ? "Self-play ended this stand-off as a draw." : ending_text(record));
}

void show_record(const Arguments& arguments) {
  if (arguments.has("--position") || arguments.has("--move")) {
    refuse("--record brings its own position and moves: leave out --position and --move");
  }
  const std::int64_t wanted = arguments.integer("--game", 1, most_games).value_or(1);
  RecordReader reader(arguments.text("--record"));
  for (std::int64_t games = 0; games < wanted; ++games) {
    if (!reader.next()) refuse("{} holds only {} games", quote(arguments.text("--record")), games);
    in_context(reader.context(), [&] { reader.record(false); });  // or the count would be wrong
  }
  in_context(reader.context(), [&] { step_through(arguments, reader.record(true)); });
}

int show_main(const Arguments& arguments) {
  if (arguments.has("--record")) {
    show_record(arguments);
    return exit_done;
  }
  if (arguments.has("--game") || arguments.has("--ply"))
    refuse("--game and --ply go with --record");
  if (!arguments.has("GAME"))
    refuse("name a game, as in 'outback show billabong', or give --record");
  return for_each_position(arguments, [&](const AnyGame& game, const AnyEpisode& episode) {
    if (arguments.json()) {
      print(position_json(game, episode));
    } else {
      print_text(position_picture(game, episode, {wants_colour()}));
    }
  });
}

}  // namespace

Command show_command() {
  return {"show",
          "Play any moves and draw the board, or step through a recorded game",
          "outback show billabong --position 'rg race r R3,3 R3,5 G6,1' --move 'J 3,5 3,3 6,1'",
          {{game_option.name, game_option.help},
           position_option,
           move_option,
           {"--record", "Step through a game from this games.jsonl, or from the one in this folder",
            "FILE"},
           {"--game", "Which of the file's games, from 1 (default: 1)", "N"},
           {"--ply", "Show only the position after this many of its moves", "N"}},
          show_main};
}

}  // namespace outback::cli

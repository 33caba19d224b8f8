#include <iostream>

#include "outback/selfplay/ugi/protocol.hpp"
#include "outback/tools/commands/commands.hpp"
#include "outback/tools/entrants.hpp"
#include "outback/tools/ugi_queue.hpp"

namespace outback::cli {
namespace {

int engine_main(const Arguments& arguments) {
  if (arguments.json()) refuse("engine speaks UGI, so it cannot take --json");
  UgiServer server(arguments);
  UgiQueue queue(server);
  std::string line;
  while (read_line(std::cin, line, ugi::longest_line) && queue.add(line)) throw_if_interrupted();
  queue.finish();
  return exit_done;
}

}  // namespace

Command engine_command() {
  return {
      "engine",
      "Serve a bot over UGI, on standard input and output",
      "outback engine billabong --bot net",
      {game_option, {"--bot", "Who plays (default: mcts)", "BOT"}, define_option, device_option},
      engine_main};
}

}  // namespace outback::cli

#include "outback/tools/positions.hpp"

#include <iostream>

#include "outback/tools/output.hpp"

namespace outback::cli {

int for_each_position(const Arguments& arguments,
                      const std::function<void(const AnyGame&, AnyEpisode&)>& answer) {
  const auto set_up_and_answer = [&](std::string_view position) {
    const auto game = arguments.game(position);
    const auto episode = game->episode(position, arguments.seed());
    for (const std::string& move : arguments.all("--move")) episode->play(move);
    answer(*game, *episode);
  };
  const std::string given = arguments.find("--position").value_or("startpos");
  if (given != "-") {
    set_up_and_answer(given);
    return exit_done;
  }

  arguments.game();  // a bad game is one error, not one for each line
  int status = exit_done;
  std::string line;
  for (std::int64_t number = 1; read_line(std::cin, line, max_text_length); ++number) {
    throw_if_interrupted();
    if (number == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    const auto position = without_comment(line);
    if (position.empty()) continue;
    try {
      if (line.size() > max_text_length) refuse("it is longer than {} characters", max_text_length);
      set_up_and_answer(position);
    } catch (const InputError& error) {
      status = exit_bad_input;
      if (arguments.json()) {
        print({{"line", number}, {"error", error.what()}});
      } else {
        notice(formatted("outback: line {}: {}", number, error.what()));
      }
    }
  }
  return status;
}

}  // namespace outback::cli

#include "outback/tools/cli/positions.hpp"

#include <iostream>

#include "outback/tools/cli/output.hpp"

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
  std::int64_t number = 0;
  const auto answer_line = [&](std::string_view line) {
    throw_if_interrupted();
    if (++number == 1 && line.starts_with(byte_order_mark))
      line.remove_prefix(byte_order_mark.size());
    const auto position = without_comment(line);
    if (position.empty()) return;
    try {
      require_short_text(line);
      set_up_and_answer(position);
    } catch (const InputError& error) {
      status = exit_bad_input;
      if (arguments.json()) {
        print({{"line", number}, {"error", error.what()}});
      } else {
        notice(formatted("outback: line {}: {}", number, error.what()));
      }
    }
  };
  // Lines that end in CR alone arrive together.
  constexpr std::size_t most_at_once = std::size_t{64} << 20;
  for (std::string lines; read_line(std::cin, lines, most_at_once);) {
    if (lines.size() > most_at_once)
      refuse("the input has over {} MB with no line feed", most_at_once >> 20);
    lines += '\n';
    for (const std::string_view line : split_lines(lines)) answer_line(line);
  }
  return status;
}

}  // namespace outback::cli

#pragma once

#include "outback/tools/cli/command.hpp"

namespace outback::cli {

Command list_command();
Command moves_command();
Command show_command();
Command perft_command();
Command analyze_command();
Command plan_command();
Command train_command();
Command study_command();
Command selfplay_command();
Command match_command();
Command tournament_command();
Command tune_command();
Command elo_command();
Command engine_command();
Command bench_command();
Command play_command();
Command serve_command();
Command report_command();

inline std::vector<Command> all_commands() {
  return {list_command(),     moves_command(),  show_command(),       perft_command(),
          analyze_command(),  plan_command(),   train_command(),      study_command(),
          selfplay_command(), match_command(),  tournament_command(), tune_command(),
          elo_command(),      engine_command(), bench_command(),      play_command(),
          serve_command(),    report_command()};
}

}  // namespace outback::cli

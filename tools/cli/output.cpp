#include "outback/tools/cli/output.hpp"

#include <iostream>

#include <unistd.h>

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/tools/cli/progress.hpp"

namespace outback::cli {

bool wants_colour() {
  return ::isatty(STDOUT_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

void print(const Json& object) { print_text(json_text(object)); }

void print_text(std::string_view lines) {
  Progress::erase();
  std::cout << lines << (lines.empty() || lines.ends_with('\n') ? "" : "\n") << std::flush;
}

void notice(std::string_view text) {
  Progress::erase();
  std::cerr << std::string(text) + '\n';
}

void warn(std::string_view text) { notice(formatted("warning: {}", text)); }

}  // namespace outback::cli

#include "outback/tools/cli/result.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include <sys/ioctl.h>
#include <unistd.h>

#include "outback/engine/base/display.hpp"
#include "outback/selfplay/cluster/coordinator.hpp"
#include "outback/tools/cli/output.hpp"

namespace outback::cli {
namespace {

void say_what_ranks_played(const cluster::Coordinator& coordinator) {
  const auto games = coordinator.games_played();
  const auto [fewest, most] = std::ranges::minmax(games);
  notice(formatted("the ranks other than 0 played {} games, from {} to {} each",
                   with_commas(std::reduce(games.begin(), games.end())), with_commas(fewest),
                   with_commas(most)));
}

// mpirun reads a long line in pieces. If it reads from standard error between two of them, PMIx 5
// sends the first piece there too.
void wait_until_standard_error_is_read() {
  constexpr int most_milliseconds = 5000;
  for (int waited = 0; waited < most_milliseconds; ++waited) {
    int unread = 0;
    if (::ioctl(STDERR_FILENO, FIONREAD, &unread) != 0 || unread <= 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

void print_result(const Arguments& arguments, const Report& report) {
  if (const cluster::Coordinator* coordinator = arguments.coordinator()) {
    say_what_ranks_played(*coordinator);
    wait_until_standard_error_is_read();
  }
  print_text(arguments.json() ? report.json : report.text);
}

}  // namespace outback::cli

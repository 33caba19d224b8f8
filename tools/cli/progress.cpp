#include "outback/tools/cli/progress.hpp"

#include <algorithm>
#include <iostream>
#include <sstream>
#include <utility>

#include <indicators/details/stream_helper.hpp>
#include <sys/ioctl.h>
#include <unistd.h>

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/tools/cli/output.hpp"

namespace outback::cli {
namespace {

std::size_t lines_on_screen = 0;

std::optional<winsize> terminal_size() {
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  if (environment_variable("TERM") == "dumb") return std::nullopt;
  return size.ws_row == 0 ? winsize{24, 80, 0, 0} : size;
}

std::string bar_text(double done) {
  std::ostringstream out;
  const std::string fill = "=";
  const std::string lead = ">";
  const std::string rest = " ";
  indicators::details::ProgressScaleWriter(out, 12, fill, lead, rest)
      .write(static_cast<float>(100 * done));
  return "[" + out.str() + "] ";
}

}  // namespace

void Progress::erase() {
  if (lines_on_screen == 0) return;
  std::cerr << (lines_on_screen > 1 ? formatted("\r\x1b[{}A\x1b[J", lines_on_screen - 1)
                                    : "\r\x1b[J");
  lines_on_screen = 0;
}

void Progress::update(double done, const std::function<std::string()>& describe) {
  const double now = seconds();
  done = std::clamp(done, 0.0, 1.0);
  if (!first_done_) {
    first_done_ = done;
    first_seconds_ = now;
  }
  if (now < next_draw_) return;

  const std::string description = describe();
  auto lines = split_lines(description);
  std::string status(lines.front());
  if (done > *first_done_) {
    const double left = (now - first_seconds_) * (1 - done) / (done - *first_done_);
    status += formatted(", {} left", duration_text(left));
  }
  const auto terminal = terminal_size();
  if (!terminal) {
    notice(formatted("{:3.0f}%  {}", 100 * done, status));
    next_draw_ = now + std::clamp(now / 10, 10.0, 300.0);
    return;
  }

  // With wrapping off and no more lines than fit, erase() knows how far up to go.
  lines.resize(std::min<std::size_t>(lines.size(), std::max(terminal->ws_row - 1, 1)));
  std::string text = "\x1b[?7l";
  for (const auto line : std::span(lines).subspan(1)) (text += line) += '\n';
  erase();
  std::cerr << text + bar_text(done) + status + "\x1b[?7h";
  lines_on_screen = lines.size();
  next_draw_ = seconds() + std::max(0.2, 50 * (seconds() - now));
}

void Console::progress(double done, const std::function<std::string()>& describe) {
  if (done < std::exchange(last_done_, done) || !bar_) bar_.emplace();
  bar_->update(done, describe);
}

void Console::notice(const std::string& text) { cli::notice(text); }

void Console::warning(const std::string& text) { warn(text); }

}  // namespace outback::cli

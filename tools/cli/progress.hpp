#pragma once

#include <functional>
#include <optional>
#include <string>

#include "outback/engine/base/clock.hpp"
#include "outback/engine/base/observer.hpp"

namespace outback::cli {

// Shows on standard error how long work is going: a bar on a terminal, and otherwise a plain line
// now and then. Nothing shows in the first two seconds. One thread at a time may use it.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  // `done` is a share of the whole, which need not start at zero. `describe` is called only when
  // something is drawn. Any lines after its first go above the bar, on a terminal only.
  void update(double done, const std::function<std::string()>& describe);

  double seconds() const { return seconds_since(started_); }

  // Takes the bar off the screen, until the next update.
  static void erase();

 private:
  Clock::time_point started_ = Clock::now();
  double next_draw_ = 2;
  std::optional<double> first_done_;
  double first_seconds_ = 0;
};

// Shows work on standard error.
class Console : public Observer {
 public:
  void progress(double done, const std::function<std::string()>& describe) override;
  void notice(const std::string& text) override;
  void warning(const std::string& text) override;

 private:
  std::optional<Progress> bar_;
  double last_done_ = 0;
};

}  // namespace outback::cli

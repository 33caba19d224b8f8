#pragma once

#include <functional>
#include <string>

namespace outback {

// What long work ends with, for programs and for people.
struct Report {
  std::string json;
  std::string text;
};

// Hears how long work is going. Calls come one at a time, but from any thread.
class Observer {
 public:
  virtual ~Observer() = default;

  // `done` is a share of the work in hand, and falls when other work begins. `describe` is slow, so
  // it is only for when something is shown.
  virtual void progress(double /*done*/, const std::function<std::string()>& /*describe*/) {}
  virtual void notice(const std::string& /*text*/) {}
  virtual void warning(const std::string& /*text*/) {}
  // Each line of a run's metrics.jsonl, as it is written.
  virtual void metrics(const std::string& /*line*/) {}
};

}  // namespace outback

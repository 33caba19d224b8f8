#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <string>

#include "outback/tools/ugi_server.hpp"

namespace outback::cli {

// Gives a server its commands in order, on one thread that lasts as long as any engine that the
// server starts. The reader is left free for `isready` and `stop`, whatever is waiting.
class UgiQueue {
 public:
  explicit UgiQueue(UgiServer& server);
  UgiQueue(const UgiQueue&) = delete;
  UgiQueue& operator=(const UgiQueue&) = delete;
  ~UgiQueue() { close(); }

  // False after `quit`, or once the server has failed.
  bool add(std::string line);
  // Waits for the commands that are left, and throws what the server threw.
  void finish();

 private:
  using StopFlag = std::shared_ptr<std::atomic<bool>>;
  struct Order {
    std::string line;
    StopFlag stop;  // null unless it is a search
  };
  static constexpr std::size_t most_waiting = 256;

  void serve();
  void stop_last_search();
  void close();

  UgiServer& server_;
  StopFlag last_search_;
  bool last_is_infinite_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Order> orders_;  // the first is being carried out
  bool searching_ = false;
  bool closed_ = false;
  std::future<void> serving_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace outback::cli

#pragma once

#include <map>
#include <mutex>

#include "outback/tools/output.hpp"
#include "outback/tools/sitting.hpp"

namespace outback::web {

// The games that people are playing, each under a name that cannot be guessed.
class OpenGames {
 public:
  static constexpr std::size_t most = 64;

  // When there are too many, it takes the place of one that is over or long idle, or refuses.
  std::string add(cli::Sitting sitting);
  void close(const std::string& id);
  // One action at a time for each game.
  cli::Json with(const std::string& id, const std::function<cli::Json(cli::Sitting&)>& action);

 private:
  struct Entry {
    explicit Entry(cli::Sitting opened) : sitting(std::move(opened)) {}

    cli::Sitting sitting;
    std::mutex mutex;
    std::atomic<bool> over = false;
    Clock::time_point used = Clock::now();
  };

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
};

// All that the page is told about a game in play.
cli::Json sitting_json(const std::string& id, const cli::Sitting& sitting);

}  // namespace outback::web

#pragma once

#include <future>
#include <mutex>

#include "outback/selfplay/bots.hpp"
#include "outback/tools/command.hpp"

namespace outback::cli {

// The engine's end of UGI. It answers on standard output, and searches on a thread of its own.
class UgiServer {
 public:
  // Throws an InputError if the game or the bot is bad.
  explicit UgiServer(const Arguments& arguments);
  UgiServer(const UgiServer&) = delete;
  UgiServer& operator=(const UgiServer&) = delete;
  ~UgiServer();

  // False after `quit`. Bad input is answered, not thrown.
  bool handle(std::string_view line);

 private:
  using Words = std::span<const std::string_view>;

  void introduce();
  void set_option(Words words);
  void set_game(std::shared_ptr<const AnyGame> game);
  void set_position(Words words);
  void go(Words words);
  void search(Budget budget);
  std::string answer(Words words) const;
  void finish_search(bool stop);
  void say(std::string_view line);
  void complain(std::string_view message);

  const Arguments& arguments_;
  std::shared_ptr<const AnyGame> game_;
  BotConfig config_;
  std::unique_ptr<AnyBot> bot_;
  std::unique_ptr<AnyEpisode> episode_;  // null without a valid position

  std::optional<std::uint64_t> seed_;  // the runner's, for this game
  std::int64_t games_ = 0;
  bool seated_ = false;

  std::atomic<bool> stop_ = false;
  bool infinite_ = false;
  std::mutex output_mutex_;
  std::future<void> search_;  // last, so that it is waited for before the rest is destroyed
};

}  // namespace outback::cli

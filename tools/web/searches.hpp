#pragma once

#include <functional>
#include <semaphore>

#include "outback/tools/entrants.hpp"
#include "outback/tools/output.hpp"

namespace outback::web {

// Whether whoever asked has stopped waiting.
using Abandoned = std::function<bool()>;

// The bots that a request may name, and the threads on which they think.
class Searches {
 public:
  static constexpr int most_ms = 10'000;
  static constexpr int most_sims = 10'000'000;

  explicit Searches(const cli::Arguments& arguments);

  // Those that the command line has defined. Only they can start a program or name a file.
  std::vector<std::string> defined_bots() const;
  // `model` is for a `net`. It must not come from the request.
  BotConfig bot(const AnyGame& game, std::string_view text,
                const std::optional<std::filesystem::path>& model) const;

  // Waits for one of --threads, and sets `stop` if the request is abandoned meanwhile.
  cli::Json run(const Abandoned& abandoned,
                const std::function<cli::Json(const std::atomic<bool>& stop)>& search);

 private:
  const cli::Arguments& arguments_;
  cli::Aliases aliases_;
  std::counting_semaphore<> idle_threads_;
};

}  // namespace outback::web

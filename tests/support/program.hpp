#pragma once

#include <functional>
#include <string>
#include <vector>

#include <reproc++/reproc.hpp>

#include "support/sources.hpp"

namespace outback::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out;
  std::string err;

  std::vector<Json> lines() const;
};

// A program that is running, with its output going to files.
class Process {
 public:
  explicit Process(const Words& command, std::string_view input = "");

  void signal(int number);
  Outcome wait();

 private:
  Scratch streams_;
  reproc::process process_;
};

Words operator+(Words first, const Words& second);

// The real program.
inline const Words program{OUTBACK_PROGRAM};
Outcome run(const Words& arguments, std::string_view input = "");
// The last line that it prints with --json. Throws unless it succeeds.
Json run_json(const Words& arguments);

// Expects status 2, no output, and one line of error that holds `cause`.
void expect_refusal(const Words& arguments, const std::string& cause);

inline const std::string python = OUTBACK_PYTHON;

// Throws if a minute is not enough.
void wait_until(const std::function<bool()>& condition);

// Trains for ever longer, until the ladder has played this many games against `opponent` in one
// round, and returns that round's rungs. The ladder has a share of the run's time, so no one length
// of run suits every machine.
Json train_until_judged(const Words& command, const fs::path& folder, const std::string& opponent,
                        int games = 1);

// A folder's games.jsonl, less the times, which differ from run to run.
std::vector<Json> recorded_games(const fs::path& folder);

}  // namespace outback::test

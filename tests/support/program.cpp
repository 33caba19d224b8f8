#include "support/program.hpp"

#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "outback/engine/base/text.hpp"

namespace outback::test {

std::vector<Json> Outcome::lines() const { return parse_lines(out); }

Process::Process(const Words& command, std::string_view input) {
  const std::array paths{streams_.write("in", input), streams_ / "out", streams_ / "err"};
  reproc::options options;
  options.redirect.in.path = paths[0].c_str();
  options.redirect.out.path = paths[1].c_str();
  options.redirect.err.path = paths[2].c_str();
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  if (const auto error = process_.start(command, options))
    throw std::system_error(error, command[0]);
}

void Process::signal(int number) { ::kill(process_.pid().first, number); }

Outcome Process::wait() {
  const int status = process_.wait(reproc::infinite).first;
  return {status, contents(streams_ / "out"), contents(streams_ / "err")};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outcome run(const Words& arguments, std::string_view input) {
  return Process(program + arguments, input).wait();
}

Json run_json(const Words& arguments) {
  const Outcome outcome = run(arguments + Words{"--json"});
  if (outcome.status != 0)
    throw std::runtime_error(join(arguments, " ") + " failed: " + outcome.err);
  return outcome.lines().back();
}

void expect_refusal(const Words& arguments, const std::string& cause) {
  SCOPED_TRACE(join(arguments, " "));
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(split_lines(outcome.err).size(), 1) << outcome.err;
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
}

void wait_until(const std::function<bool()>& condition) {
  for (int tries = 0; !condition(); ++tries) {
    if (tries == 12'000) throw std::runtime_error("what the test waited for did not happen");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Json train_until_judged(const Words& command, const fs::path& folder, const std::string& opponent,
                        int games) {
  for (const char* time : {"2s", "4s", "8s", "16s", "32s", "64s"}) {
    run_json(command + Words{"--time", time});
    for (const Json& line : json_lines(folder / "metrics.jsonl")) {
      for (const Json& rung : line.value("ladder", Json::array())) {
        if (rung["opponent"] == opponent && rung["games"] >= games) return line["ladder"];
      }
    }
  }
  throw std::runtime_error("the ladder did not play " + opponent);
}

std::vector<Json> recorded_games(const fs::path& folder) {
  auto games = json_lines(folder / "games.jsonl");
  for (Json& game : games) game.erase("ms");
  return games;
}

}  // namespace outback::test

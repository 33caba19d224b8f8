#include <algorithm>

#include <gmock/gmock.h>

#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<Json> play(const Words& arguments, std::string_view typed) {
  const Outcome outcome =
      run(Words{"play"} + arguments + Words{"--bot", "greedy", "--seed", "1", "--json"}, typed);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.lines();
}

TEST(Play, AMistypedMoveIsExplainedAndAskedForAgain) {
  const auto lines = play({"connect4", "--position", "121317"}, "9\nundo\nhint\n1\n");
  ASSERT_EQ(lines.size(), 6);
  EXPECT_THAT(lines[1]["error"].get<std::string>(), HasSubstr("9"));
  EXPECT_THAT(lines[2]["error"].get<std::string>(), HasSubstr("no move of yours"));
  EXPECT_EQ(lines[3]["hint"], "1");
  EXPECT_EQ(lines[5]["winners"], Json(std::vector{0}));
}

TEST(Play, AMoveIsItsNumberOrItsTextHoweverItIsTyped) {
  const Words game{"billabong", "--random-opening"};
  const auto by_number = play(game, "3\n");
  const std::string third = by_number[0]["moves"][2];
  EXPECT_EQ(by_number[1]["move"], third);
  EXPECT_EQ(play(game, third + "\n"), by_number);
  EXPECT_EQ(play(game, "\xef\xbb\xbf\r\n# mine\r\n  " + third + " \r\nQUIT\r\n1\r\n"), by_number);
}

TEST(Play, UndoGoesBackPastTheBotsMoves) {
  const auto lines = play({"jackaroo", "--seat", "2"}, "1\nundo\n");
  std::vector<Json> boards;
  std::ranges::copy_if(lines, std::back_inserter(boards),
                       [](const Json& line) { return line.contains("position"); });
  ASSERT_EQ(boards.size(), 3);
  EXPECT_NE(boards[1], boards[0]);
  EXPECT_EQ(boards[2], boards[0]);
}

TEST(Play, AWholeGameShowsOnlyThePersonsHand) {
  std::string always_the_first;
  for (int i = 0; i < 1000; ++i) always_the_first += "1\n";
  const auto lines = play({"jackaroo", "--seat", "3"}, always_the_first);
  for (const Json& line : lines) {
    if (!line.contains("position")) continue;
    EXPECT_THAT(line["position"].get<std::string>(),
                testing::ContainsRegex(" [?-]+/[?-]+/[?-]+/[^?]+ "));
  }
  EXPECT_EQ(lines.back()["over"], true);
}

TEST(Play, TextThatIsPipedHasNoColours) {
  const Outcome outcome = run({"play", "jackaroo"}, "help\n");
  EXPECT_THAT(outcome.out, HasSubstr("  1. "));
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
}

TEST(Play, WhatCannotBePlayedIsRefused) {
  expect_refusal({"play", "connect4", "--seat", "2"}, "--seat");
  expect_refusal({"play", "connect4", "--partner", "greedy"}, "each seat plays alone");
  expect_refusal(
      {"play", "jackaroo", "--position", R"(H,H,H,H/H,H,H,H/H,H,H,H/H,H,H,H A/?/?/? - 3 0)"},
      "every hand");
}

}  // namespace
}  // namespace outback::test

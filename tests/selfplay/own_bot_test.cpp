#include <gmock/gmock.h>

#include "outback/nn/games/connect4/encoder.hpp"
#include "outback/selfplay/arena/match.hpp"
#include "outback/selfplay/game_entry.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;

// Plays one column, even when that is full.
class Stacker final : public Bot<Connect4> {
 public:
  static constexpr std::string_view name = "stacker";
  static constexpr std::string_view summary = "one column";
  static constexpr std::array keys{Key{"column", "4", "from 1"}, Key{"sims", "", "reported back"}};

  Stacker(const Connect4& /*game*/, const Spec& spec)
      : column_(spec.integer("column", 1, 7).value_or(4) - 1) {}

  Decision<Move> decide(const View<Connect4>& /*view*/, const Budget& budget,
                        Rng& /*rng*/) override {
    return {column_, {}, budget.sims.value_or(0)};
  }

 private:
  Move column_;
};

TEST(OwnBots, TakeKeysAndForfeitIllegalMoves) {
  const auto game = make_game(std::array{game_entry<Connect4, Stacker>()}, "connect4");
  EXPECT_THAT(refusal([&] { parse_bot(*game, "stacker:column=8"); }), HasSubstr("from 1 to 7"));
  EXPECT_THAT(refusal([&] { parse_bot(*game, "stack"); }), HasSubstr("stacker, random"));

  const Entrant stacker{"s", {parse_bot(*game, "stacker:column=2,sims=5,name=s")}};
  const Pairing pairing(*game, stacker, stacker);
  std::optional fixture = Fixture{&pairing, 0};
  GameRecord record;
  play_fixtures(
      *game, {.openings = Openings(*game, "none"), .with_moves = true},
      [&] { return std::exchange(fixture, std::nullopt); },
      [&](const GameRecord& played) { record = played; });
  EXPECT_EQ(record.moves, std::vector<std::string>(6, "2"));
  EXPECT_EQ(record.sims[0], 15);
  EXPECT_EQ(record.ending, Ending::illegal_move);
  EXPECT_EQ(record.result, (std::vector{0.0, 1.0}));
}

}  // namespace
}  // namespace outback::test

#include <gmock/gmock.h>

#include "support/games.hpp"

namespace outback::test {
namespace {

using testing::HasSubstr;
using Refusals = std::vector<std::pair<std::string, std::string>>;

template <Game G>
void expect_illegal(const G& game, std::string_view position, const Refusals& cases) {
  const auto state = game.parse_position(position);
  for (const auto& [move, reason] : cases) {
    EXPECT_THAT(refusal([&] { game.parse_move(state, move); }), HasSubstr(reason)) << move;
  }
}

template <Game G>
void expect_invalid(const G& game, const Refusals& cases) {
  for (const auto& [position, reason] : cases) {
    EXPECT_THAT(refusal([&] { game.parse_position(position); }), HasSubstr(reason)) << position;
  }
}

TEST(BillabongRules, AnIllegalMoveNamesItsRule) {
  expect_illegal(game_with<Billabong>(), "rg race r R3,3 R3,5 R11,6 R6,7 G6,1 G5,7 G3,9 G2,2",
                 {{"J 6,7 6,1", "leaves the board"},
                  {"J 3,5 3,3 3,3", "blocked by the referee on 3,5"},
                  {"J 3,5 6,1", "not along a row, column or diagonal"},
                  {"J 3,5 3,1", "no kangaroo on 3,1"},
                  {"W 6,7 7,7", "7,7 is in the lake"},
                  {"W 3,3 2,2", "2,2 is occupied"},
                  {"W 3,3 5,3", "one square"},
                  {"W 6,1 6,2", "another player's"},
                  {"P 1,1", "every kangaroo is placed"},
                  {"W 3,3 0,3", "off the board"},
                  {"pass", "no other move"}});
  expect_illegal(game_with<Billabong>(), "rg race r R5,5 G6,6",
                 {{"J 5,5 6,6", "the path from 5,5 crosses the lake"}});
}

TEST(BillabongRules, AnInvalidPositionNamesItsFault) {
  expect_invalid(game_with<Billabong>(),
                 {{"rg race", "COLOURS PHASE TURN"},
                  {"rgb race r r1,1 g2,2 b3,3", "players=2"},
                  {"rg race r r1,1 g1,1", "two kangaroos"},
                  {"rg race r r8,8 g1,1", "lake"},
                  {"rg race r", "more than one colour"},
                  {"rg place r r1,1", "do not fit the turn"},
                  {"rg place g R1,1", "lowercase"},
                  {"rg race b r1,1 g2,2", "colours in play"},
                  {"rg race r r1,1 r1,2 r1,3 r1,4 r1,5 r1,6", "more than five"}});
}

TEST(BillabongRules, TheLongRouteFinishes) {
  const auto game = game_with<Billabong>();
  const auto state = game.parse_position("rg race r R3,3 R3,5 R11,6 R13,7 G6,1 G12,4 G11,9");
  const auto move = Billabong::parse_move(state, "j 3,5 3,3 6,1 12,4 13,7 11,6 13,7 11,9");
  EXPECT_EQ(game.position_text(after(game, state, move)),
            "rg race g R3,3 R11,6 R13,7 G6,1 G12,4 G11,9");
}

TEST(BillabongRules, TheCapCountsRaceMovesOnly) {
  const auto game = game_with<Billabong>("players=3,max-turns=2");
  Rng rng(1);
  auto state = game.start(rng);
  int plies = 0;
  for (MoveList<Billabong> moves; !is_over(game, state); ++plies) {
    game.legal_moves(state, moves);
    game.play(state, moves[0]);
  }
  EXPECT_EQ(plies, 15 + 6);
  EXPECT_EQ(state.result, drawn);
}

TEST(BillabongRules, DistancesCountTheLap) {
  using namespace billabong;
  EXPECT_EQ(distance[square_at({8, 11}) + lap], 1);
  EXPECT_EQ(distance[square_at({15, 13}) + lap], 8);
  // The tightest lap is 12 walks, grazing the lake's corners.
  EXPECT_EQ(distance[square_at({8, 8})], 13);
  EXPECT_EQ(cost[square_at({11, 11}) + lap], 32'000);
}

TEST(JackarooRules, AnIllegalMoveNamesItsRule) {
  expect_illegal(game_with<Jackaroo>(), "H,16,72,S2/H,H,H,19/H,H,40,50/H,H,H,H 357JK/2/2/2 - 3 0",
                 {{"3 16-19", "cell 19 is protected"},
                  {"5 16-21", "cell 19 is protected"},
                  {"5 72-S3", "S2 is taken"},
                  {"3 S2-S4", "beyond S4"},
                  {"3 72-75", "from 72 to S1, not 75"},
                  {"2 16-18", "does not hold"},
                  {"3 40-43", "seat 0 has no piece on 40"},
                  {"K H-19", "enters on cell 0"},
                  {"K 16-29", "only enters"},
                  {"J 16x40", "an opponent's"},
                  {"J 16x19", "cell 19 is protected"},
                  {"7 16-18 72-74", "4 steps, not 7"},
                  {"7 16-17 17-23", "two different pieces"},
                  {"3 discard", "can play must"},
                  {"fold", "unless discard=hand"},
                  {"3 16-76", "not a place"}});
}

TEST(JackarooRules, AnInvalidPositionNamesItsFault) {
  const std::string empty = "H,H,H,H/H,H,H,H/H,H,H,H/H,H,H,H ";
  expect_invalid(game_with<Jackaroo>(),
                 {{"H,H,H,5/H,H,H,5/H,H,H,H/H,H,H,H A/2/2/2 - 3 0", "two pieces stand on 5"},
                  {empty + "AAA/AA/2/2 - 3 0", "more than four"},
                  {empty + "A23456/2/2/2 - 3 0", "more than five"},
                  {empty + "-/2/2/2 - 3 0", "holds no card"},
                  {empty + "A/2/2/2 - 4 0", "the dealer"},
                  {empty + "A/2/2/2 - 3 0 burn", "ten=burn"}});
}

TEST(JackarooRules, AnySpellingIsOneMove) {
  const auto game = game_with<Jackaroo>();
  const auto state = game.parse_position("h,30,h,12/H,H,H,44/H,H,H,H/H,H,H,H j7t/2/2/2 - 3 0");
  EXPECT_EQ(game.parse_move(state, "7 12-15 30-34"), game.parse_move(state, "7 30-34 12-15"));
  EXPECT_EQ(game.parse_move(state, "j 44X12"), game.parse_move(state, "J 12x44"));
  EXPECT_EQ(game.parse_move(state, "10 12-22"), game.parse_move(state, "T 12-22"));
}

TEST(JackarooRules, EveryThirdDealShufflesAndPassesTheDeal) {
  for (const auto& [keys, sizes] : {std::pair("", "444444"), {"deal=445", "445445"}}) {
    const auto game = game_with<Jackaroo>(keys);
    Rng rng(3);
    Episode episode(game, game.start(rng));
    MoveList<Jackaroo> moves;
    for (; episode.rounds().size() < 6; episode.deal_if_due(3)) {
      game.legal_moves(episode.state(), moves);
      episode.play(rng.pick(moves));
    }
    for (int deal = 0; deal < 6; ++deal) {
      const auto& state = episode.rounds()[deal].origin;
      EXPECT_EQ(state.hands[2].size(), sizes[deal] - '0');
      EXPECT_EQ(state.fire_pile.size(), deal % 3 * 16);
      EXPECT_EQ(state.dealer, (episode.rounds()[0].origin.dealer + deal / 3) % 4);
      EXPECT_EQ(state.turn, (state.dealer + 1) % 4);
    }
  }
}

TEST(JackarooRules, GreedyScoresByTheFormula) {
  const auto game = game_with<Jackaroo>();
  const auto state = game.parse_position("H,10,75,S2/H,H,H,22/H,H,H,H/H,H,H,H 2J/3/3/3 - 3 0");
  // 12, 75 and S2 for the team; 3 past its Base for the opponent; a Jack in hand.
  EXPECT_EQ(Jackaroo::greedy_score(state, game.parse_move(state, "2 10-12")),
            10 * (37 + 28 + 129) - 7 * 37 + 10 * 25);
}

TEST(Connect4Rules, BadTextNamesItsFault) {
  expect_invalid(game_with<Connect4>(), {{"4444444", "move 7: column 4 is full"},
                                         {"12121213", "already over"},
                                         {"48", "from 1 to 7"}});
}

}  // namespace
}  // namespace outback::test

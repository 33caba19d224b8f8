#include "outback/nn/conformance.hpp"

#include <gtest/gtest.h>

#include "outback/tools/games.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

template <class G>
class Conformance : public testing::Test {};
TYPED_TEST_SUITE(Conformance, BuiltInGames<testing::Types>, );

TYPED_TEST(Conformance, SeededGamesKeepEveryPromiseUnderEveryOption) {
  EXPECT_GT(conformance::under_every_option<TypeParam>().size(), std::size(TypeParam::keys));
  EXPECT_GE(conformance::check<TypeParam>(), 40);
}

bool best_landings_match_the_moves(const billabong::State& state, int players) {
  using namespace billabong;
  std::vector<BestLandings> listed(players);
  for (Seat seat = 0; seat < players; ++seat) {
    Moves moves;
    add_race_moves(state, players, seat, moves);
    for (const auto move : moves) {
      auto& best = listed[(seat + players - 1) % players][move.kangaroo()].bits;
      best = std::min(best, Landing::on(move.to()).bits);
    }
  }
  return std::ranges::all_of(std::array{true, false}, [&](bool by_flood) {
    std::vector<BestLandings> found(players);
    billabong::detail::find_best_landings(state, players, 1, found, by_flood);
    return found == listed;
  });
}

// Play seldom reaches these: every kangaroo, on either lap, in a few squares near the line.
TEST(CrowdedBoards, BillabongAgreesWithItsChecker) {
  Rng rng(7);
  for (int trial = 0; trial < 1500; ++trial) {
    const int players = 2 + trial % 3;
    const auto game = game_with<Billabong>(formatted("players={}", players));
    const int spread = 5 + rng.below(12);
    const billabong::Point corner{rng.below(17 - spread), rng.below(15 - std::min(spread, 14))};
    std::set<int> taken;
    std::string text = std::string("rgby", players) + " race r";
    for (int i = 0; i < 5 * players; ++i) {
      const auto point =
          corner + billabong::Point{rng.below(spread), rng.below(std::min(spread, 14))};
      if (!billabong::is_land(point) || !taken.insert(billabong::square_at(point)).second) continue;
      text += formatted(" {}{},{}", (rng.below(2) == 0 ? "rgby" : "RGBY")[i % players], point.x + 1,
                        point.y + 1);
    }
    refusal([&] {
      const auto state = game.parse_position(text);
      conformance::check_moves(game, state);
      const auto found = [&](bool by_flood) {
        billabong::Moves moves;
        billabong::detail::add_race_moves(state, players, 0, moves, by_flood);
        return std::vector(moves.begin(), moves.end());
      };
      if (!is_over(game, state)) {
        ASSERT_EQ(found(true), found(false)) << text;
        EXPECT_TRUE(best_landings_match_the_moves(state, players)) << text;
      }
    });
    ASSERT_FALSE(HasFatalFailure());
  }
}

TEST(CrowdedBoards, JackarooAgreesWithItsChecker) {
  using namespace jackaroo;
  Rng rng(7);
  const auto games = conformance::under_every_option<Jackaroo>();
  for (int trial = 0; trial < 4000; ++trial) {
    const Jackaroo& game = games[trial % games.size()];
    State state = game.start(rng);
    const Place centre = gate_of(rng.below(2) == 0 ? state.turn : rng.below(4));
    for (int i = 0; i < 16; ++i) {
      const Place place =
          rng.below(3) == 0 ? first_safe + rng.below(4) : around(centre, rng.below(26) - 16);
      if (!contains(state.board.occupied(), place)) state.board[i % 4] |= place_bit[place];
    }
    if (trial % 7 == 0) state.board[state.turn] = Places{15} << first_safe;
    ASSERT_NO_THROW(
        conformance::check_moves(game, game.parse_position(Jackaroo::position_text(state))));
  }
}

// The bitboard's test for four, against a count along every line.
TEST(CrowdedBoards, Connect4FindsExactlyTheFours) {
  using namespace connect4;
  Rng rng(7);
  for (int trial = 0; trial < 5000; ++trial) {
    const Bitboard first = rng.next();
    const Bitboard stones = first & rng.next() & all_cells;
    const auto has = [&](int x, int y) {
      return x >= 0 && x < columns && y >= 0 && y < rows && (stones & cell(x, y)) != 0;
    };
    bool four = false;
    for (int i = 0; i < cells; ++i) {
      const int x = i % columns;
      const int y = i / columns;
      for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {1, 1}, {1, -1}}) {
        four |= has(x, y) && has(x + dx, y + dy) && has(x + 2 * dx, y + 2 * dy) &&
                has(x + 3 * dx, y + 3 * dy);
      }
    }
    ASSERT_EQ(has_four(stones), four) << stones;
  }
}

}  // namespace
}  // namespace outback::test

#include <gtest/gtest.h>

#include "outback/engine/playout.hpp"
#include "outback/nn/games/billabong/survey.hpp"
#include "outback/tools/games.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

// In any order, of the rows that tables of these sizes have.
template <LearnableGame G>
std::uint64_t hash_features(std::string_view position, int rows, int move_rows) {
  const auto game = game_with<G>();
  const auto state = game.parse_position(position);
  MoveList<G> moves;
  game.legal_moves(state, moves);
  Query query;
  encode(game, state, game.turn(state), moves, query, true);
  std::uint64_t sum = 0;
  for (const Feature row : query.features) sum += row < rows ? hash_of(0, row) : 0;
  for (const Feature row : query.move_features) sum += row < move_rows ? hash_of(1, row) : 0;
  return sum;
}

// Stored models rely on these. New blocks come after the rows that are hashed.
TEST(Features, KeepTheirMeaning) {
  EXPECT_EQ(hash_features<Billabong>(
                "rg race r R3,3 R3,5 R11,6 R13,7 r12,12 G6,1 G12,4 G11,9 G4,10 g10,11", 3018, 2213),
            4727180466747909249U);
  EXPECT_EQ(hash_features<Billabong>("rg place g r9,9 r10,11 g9,10", 3018, 2213),
            7603807129943706066U);
  EXPECT_EQ(hash_features<Jackaroo>(
                "H,12,70,S4/H,H,8,19/H,H,38,57/H,H,16,60 A7J4/249/5QK/368T 2KK 3 0", 1665, 1830),
            7840382634411297113U);
}

// Every row of every kind of query, over some seeded games, and the head start. A position's rows
// may come in any order.
template <LearnableGame G>
std::uint64_t hash_games(std::string_view keys, int games) {
  const auto game = game_with<G>(keys);
  Rng rng(5);
  MoveList<G> moves;
  Query query;
  std::uint64_t hash = 0;
  const auto add = [&](const auto& state, Seat seat, std::span<const typename G::Move> asked,
                       bool thorough) {
    encode(game, state, seat, asked, query, thorough);
    hash = mix(hash);
    for (const Feature row : query.features) hash += hash_of(0, row);
    for (const Feature row : query.move_features) hash = hash_of(hash, row);
    for (const float logit : query.team_logits) hash = hash_of(hash, std::lround(200 * logit));
    for (const float logit : query.move_logits) hash = hash_of(hash, std::lround(200 * logit));
  };
  for (int played = 0; played < games; ++played) {
    for (Episode episode(game, game.opening(rng)); !is_over(game, episode.state());) {
      episode.deal_if_due(rng.next());
      const auto state = episode.state();
      game.legal_moves(state, moves);
      std::ranges::sort(moves, {}, [&](auto move) { return game.action(state, move); });
      add(state, game.turn(state), moves, rng.below(2) == 0);
      episode.play(greedy_move(game, state, moves, rng));
      add(episode.state(), game.turn(state), {}, false);
    }
  }
  return hash;
}

// A new block changes these too. Anything else that does would spoil the shipped agents.
TEST(Features, KeepTheirMeaningThroughWholeGames) {
  EXPECT_EQ(hash_games<Billabong>("", 3), 9981766214550957863U);
  EXPECT_EQ(hash_games<Billabong>("players=4", 1), 5524750702778171096U);
  EXPECT_EQ(hash_games<Jackaroo>("", 8), 2138643493486393151U);
  EXPECT_EQ(hash_games<Jackaroo>("rules=gulf", 8), 6726928794284029677U);
}

TEST(Features, BestMovesAgreeWithThePlainRules) {
  using namespace billabong;
  for (int players = 2; players <= 4; ++players) {
    const auto game = game_with<Billabong>(formatted("players={}", players));
    Rng rng(players);
    Moves moves;
    for (State state = game.opening(rng); !is_over(game, state) && state.plies_left > 300;) {
      const billabong::detail::Side side(state.mobs[state.turn]);
      std::array<int, kangaroos_each> gains{};
      for (const Move move : Billabong::reference_moves(state)) {
        int& best = gains[side.rank_of(move.kangaroo())];
        best = std::max(best, distance[Billabong::origin(state, move)] - distance[move.to()]);
      }
      BestLandings landings;
      find_best_landings(state, players, state.turn, {&landings, 1});
      const billabong::detail::BestMoves best(side, landings);
      for (int rank = 0; rank < kangaroos_each; ++rank) {
        ASSERT_EQ(billabong::detail::hn::ExtractLane(best.gains(), rank), gains[rank])
            << game.position_text(state);
      }
      std::ranges::sort(gains, std::greater());
      ASSERT_EQ(best.first.gain(), gains[0]);
      ASSERT_EQ(best.second.gain(), gains[1]);
      game.legal_moves(state, moves);
      game.play(state, greedy_move(game, state, moves, rng));
    }
  }
}

TEST(Features, KangaroosStillToBePlacedGainNothing) {
  const auto state = game_with<Billabong>().parse_position("rg place r r9,9 g3,1");
  billabong::BestLandings landings;
  find_best_landings(state, 2, 0, {&landings, 1});
  const billabong::detail::BestMoves best(billabong::detail::Side(state.mobs[0]), landings);
  EXPECT_EQ(best.first.gain(), 1);
  EXPECT_EQ(best.second.gain(), 0);
}

}  // namespace
}  // namespace outback::test

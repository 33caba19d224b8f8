#include <set>

#include <gtest/gtest.h>

#include "outback/engine/perft.hpp"
#include "support/games.hpp"
#include "support/sources.hpp"

namespace outback::test {
namespace {

// Calls check(game, state).
void with_position(const Json& vector, auto check) {
  const Spec spec(vector["game"].get<std::string>());
  const auto in = [&](const auto& game) {
    const auto position = vector["position"].get<std::string>();
    Rng rng(1);
    check(game, position == "startpos" ? game.start(rng) : game.parse_position(position));
  };
  if (spec.name() == Billabong::name) return in(Billabong(spec));
  if (spec.name() == Jackaroo::name) return in(Jackaroo(spec));
  in(Connect4(spec));
}

void check_move_vectors(std::string_view file, std::size_t count) {
  const auto vectors = json_lines(source_path(file));
  ASSERT_EQ(vectors.size(), count);
  for (const Json& vector : vectors) {
    SCOPED_TRACE(vector["game"].dump() + vector["position"].dump());
    with_position(vector, [&]<Game G>(const G& game, const typename G::State& state) {
      const auto position_after = [&](auto move) {
        return game.position_text(after(game, state, move));
      };
      std::multiset<std::string> expected;
      for (const auto& [move, result] : vector["moves"].items()) {
        ASSERT_EQ(Json(position_after(game.parse_move(state, move))), result) << move;
        expected.insert(result.template get<std::string>());
      }
      MoveList<G> moves;
      game.legal_moves(state, moves);
      std::multiset<std::string> listed;
      for (const auto move : moves) listed.insert(position_after(move));
      ASSERT_EQ(listed, expected);
    });
  }
}

TEST(Vectors, BillabongMoves) { check_move_vectors("tests/vectors/billabong-moves.jsonl", 110); }
TEST(Vectors, JackarooMoves) { check_move_vectors("tests/vectors/jackaroo-moves.jsonl", 816); }

TEST(Vectors, Perft) {
  auto vectors = json_lines(source_path("tests/vectors/perft.jsonl"));
  ASSERT_EQ(vectors.size(), 7);
  vectors.push_back({{"game", "connect4"},
                     {"position", "startpos"},
                     {"counts", {7, 49, 343, 2401, 16807, 117649, 823536, 5673234}}});
  for (const Json& vector : vectors) {
    with_position(vector, [&](const auto& game, const auto& state) {
      EXPECT_EQ(Json(perft(game, state, static_cast<int>(vector["counts"].size()))),
                vector["counts"]);
    });
  }
}

}  // namespace
}  // namespace outback::test

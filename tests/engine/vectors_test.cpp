#include <set>

#include <gtest/gtest.h>

#include "outback/tools/game_entries.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

std::unique_ptr<AnyEpisode> set_up(const Json& vector) {
  return make_game(built_in_games(), vector["game"].get<std::string>())
      ->episode(vector["position"].get<std::string>(), 1);
}

void check_move_vectors(std::string_view file, std::size_t count) {
  const auto vectors = json_lines(source_path(file));
  ASSERT_EQ(vectors.size(), count);
  for (const Json& vector : vectors) {
    SCOPED_TRACE(vector["game"].dump() + vector["position"].dump());
    std::multiset<std::string> expected;
    for (const auto& [move, result] : vector["moves"].items()) {
      const auto episode = set_up(vector);
      episode->play(move);
      ASSERT_EQ(Json(episode->position()), result) << move;
      expected.insert(episode->position());
    }
    std::multiset<std::string> listed;
    for (const auto& move : set_up(vector)->legal_moves()) listed.insert(move.result);
    ASSERT_EQ(listed, expected);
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
    EXPECT_EQ(Json(set_up(vector)->perft(static_cast<int>(vector["counts"].size()), {})),
              vector["counts"]);
  }
}

}  // namespace
}  // namespace outback::test

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "outback/nn/conformance.hpp"
#include "outback/tools/games.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

template <class G>
class DamagedText : public testing::Test {};
TYPED_TEST_SUITE(DamagedText, BuiltInGames<testing::Types>, );

TYPED_TEST(DamagedText, IsReadOrRefused) {
  const auto game = game_with<TypeParam>();
  EXPECT_TRUE(rc::check([&](std::uint64_t seed, const std::string& noise) {
    Rng rng(seed);
    const auto state = game.opening(rng);
    MoveList<TypeParam> moves;
    game.legal_moves(state, moves);
    const auto damage = [&](std::string text) {
      return text.replace(rng.below(text.size()), rng.below(3), noise.substr(0, rng.below(3)));
    };
    refusal([&] {
      conformance::check_moves(game, game.parse_position(damage(game.position_text(state))));
    });
    refusal([&] {
      const auto move = game.parse_move(state, damage(game.move_text(state, rng.pick(moves))));
      RC_ASSERT(std::ranges::count(moves, move) == 1);
    });
  }));
}

TEST(Spec, AnyValueSurvivesItsText) {
  const auto letters = rc::gen::elementOf(std::string("ab ,+:=/"));
  EXPECT_TRUE(rc::check([&] {
    const auto value = *rc::gen::nonEmpty(rc::gen::container<std::string>(letters));
    Spec spec("net");
    spec.set("path", value);
    spec.set("sims", "1");
    RC_ASSERT(Spec(spec.text()).entries() == spec.entries());
    RC_ASSERT(split_partners(spec.text()).size() == 1U);
  }));
}

}  // namespace
}  // namespace outback::test

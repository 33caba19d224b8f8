#include <gtest/gtest.h>

#include "outback/search/tree/tree_bot.hpp"
#include "support/endings.hpp"

namespace outback::test {
namespace {

// Red has already made the board that `W 1,1 2,2` would.
class RepeatedBoard : public testing::Test {
 protected:
  // Gives Red one value everywhere, and by far the highest prior to the repeat.
  struct LikesTheRepeat {
    Evaluation evaluate(const Leaf<Billabong>& leaf, Rng& /*rng*/) {
      logits.clear();
      for (const auto move : leaf.moves) logits.push_back(leaf.is_root && move == repeat ? 30 : 0);
      const bool has_repeated = leaf.state.mobs[0][repeat.kangaroo()] == repeat.to();
      const float value = has_repeated ? after_repeat : elsewhere;
      return {{value, -value}, logits};
    }

    Billabong::Move repeat;
    float after_repeat;
    float elsewhere;
    std::vector<float> logits{};
  };

  RepeatedBoard() {
    for (const char* move : {"W 1,1 2,2", "W 16,1 16,2", "W 2,2 1,1", "W 16,2 16,1"})
      episode.play(Billabong::parse_move(episode.state(), move));
  }

  Decision<Billabong::Move> search(float after_repeat, float elsewhere, int sims) const {
    TreeBot bot(game, {}, LikesTheRepeat{repeat, after_repeat, elsewhere});
    Rng rng(1);
    return bot.decide(episode.view(), {.sims = sims}, rng);
  }

  Billabong game = game_with<Billabong>();
  Episode<Billabong> episode{game, game.parse_position("rg race r R1,1 G16,1")};
  Billabong::Move repeat = Billabong::parse_move(episode.state(), "W 1,1 2,2");
};

TEST_F(RepeatedBoard, IsNeverChosenWhenAhead) {
  for (const int sims : {0, 1, 3, 50}) EXPECT_NE(search(0.9F, 0.05F, sims).move, repeat) << sims;
}

TEST_F(RepeatedBoard, IsChosenWhenAllElseIsWorseAndIsWorthADrawAtMost) {
  const auto decision = search(0.9F, -0.5F, 3);
  EXPECT_EQ(decision.move, repeat);
  EXPECT_EQ(decision.values, Values());
}

TEST_F(RepeatedBoard, IsNotTakenForADrawWhenItIsWorseThanThat) {
  EXPECT_NE(search(-0.9F, -0.5F, 3).move, repeat);
}

}  // namespace
}  // namespace outback::test

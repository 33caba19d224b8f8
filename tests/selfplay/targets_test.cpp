#include "outback/selfplay/games/detail/targets.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "outback/nn/games/connect4/encoder.hpp"
#include "outback/selfplay/games/detail/trajectory.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

using detail::SearchedPly;
using testing::ElementsAre;

Values for_seat_0(float value) { return {value, -value}; }

std::vector<float> of_seat_0(const std::vector<Values>& returns) {
  std::vector<float> values;
  values.reserve(returns.size());
  for (const Values& each : returns) values.push_back(each[0]);
  return values;
}

// The third move was forced, and seat 0 won.
const std::array<SearchedPly, 4> four_plies{
    {{0, for_seat_0(0)}, {1, for_seat_0(-0.5F)}, {0, std::nullopt}, {1, for_seat_0(0.5F)}}};

TEST(Targets, AReturnMixesItsSearchWithTheNextReturn) {
  const auto returns = [](float lambda) {
    return of_seat_0(detail::lambda_returns(four_plies, for_seat_0(1), lambda));
  };
  EXPECT_THAT(returns(0.5F), ElementsAre(0.0625F, 0.125F, 0.75F, 0.75F));
  EXPECT_THAT(returns(0), ElementsAre(0, -0.5F, 0.5F, 0.5F));
  EXPECT_THAT(returns(1), testing::Each(1));
}

TEST(Targets, WithHiddenHandsEachSeatFollowsItsOwnLaterSearches) {
  // Seat 0 never searches again, and seat 1 does once.
  EXPECT_THAT(of_seat_0(detail::lambda_returns_by_seat(four_plies, for_seat_0(1), 0.5F)),
              ElementsAre(1, 0.75F, 1, 1));
}

TEST(Targets, ALongSearchHasItsOwnLambda) {
  auto plies = four_plies;
  plies[1].lambda = 0;
  EXPECT_THAT(of_seat_0(detail::lambda_returns(plies, for_seat_0(1), 0.5F)),
              ElementsAre(-0.25F, -0.5F, 0.75F, 0.75F));
}

TEST(Targets, TheLuckThatMovesShareIsTakenOut) {
  const SearchSettings settings;
  RootMoves root;
  Rng rng(1);
  root.start(settings, {0, 0, 3}, rng);
  for (const int move : {0, 1, 2})
    root.add(move, {.visits = 1, .weight = 8, .total = for_seat_0(static_cast<float>(move))});
  EXPECT_THAT(detail::values_without_luck(root), testing::IsEmpty());
  // From first values of 0 and 0.125, the samples gain 0.5 and 0.25.
  root.add(0, {.visits = 2, .weight = 2, .total = for_seat_0(1)});
  root.add(1, {.visits = 2, .weight = 2, .total = for_seat_0(0.75F)});
  const auto found = detail::values_without_luck(root);
  ASSERT_EQ(found.size(), 2);
  EXPECT_NEAR(found[0].values[0], 0.125, 1e-6);
  EXPECT_NEAR(found[1].values[0], 0, 1e-6);
  EXPECT_NEAR(found[0].values[1], -0.125, 1e-6);
}

TEST(Targets, ThePolicyAddsTheCompletedValuesToAMixOfLogits) {
  const SearchSettings settings{.value_weight = 10};
  const std::array logits{std::log(3.0F), 0.0F, 1.0F};
  RootMoves root;
  Rng rng(1);
  root.start(settings, {0, 0, 3, logits, for_seat_0(0.1F)}, rng);
  root.add(0, {.visits = 2, .weight = 2, .total = {0.8F}});
  root.add(1, {.visits = 1, .weight = 1, .total = {0.0F}});
  std::array policy{0.0F, 2.0F, 0.0F};
  detail::make_policy_target(root, 0.75F, policy);

  const double scale = 10 * (1 + 2.0 / 50);
  // The tried moves are worth 0.3 under their priors, for three visits, and the root 0.1 for one.
  const double untried = (0.1 + 3 * 0.3) / 4;
  EXPECT_NEAR(std::log(policy[0] / policy[1]), 0.75 * std::log(3) + scale * 0.4 - 0.5, 1e-4);
  EXPECT_NEAR(std::log(policy[2] / policy[1]), 0.75 + scale * untried - 0.5, 1e-4);
  EXPECT_NEAR(policy[0] + policy[1] + policy[2], 1, 1e-6);
}

TEST(Targets, SamplesHoldScoresFromTheMoversSide) {
  const auto game = game_with<Connect4>();
  detail::Trajectory trajectory(game, Connect4::parse_position("12121"));
  const std::array<Connect4::Move, 2> moves{0, 2};
  trajectory.note(for_seat_0(0), moves, std::array{0.25F, 0.75F});
  trajectory.episode.play(2);
  trajectory.note(for_seat_0(0.5F), moves, std::array{1.0F, 0.0F});
  trajectory.episode.play(0);
  const Samples samples = trajectory.data({.lambda = 0.5}, 1, Seats().set(), false).samples;
  // Seat 0's returns are 0.375 and 0.75, and the first sample is seat 1's.
  EXPECT_THAT(samples.score_targets, ElementsAre(0.3125F, 0.6875F, 0, 0, 0.875F, 0.125F, 0, 0));
  EXPECT_THAT(samples.policy_targets, ElementsAre(0.25F, 0.75F, 1, 0));
}

}  // namespace
}  // namespace outback::test

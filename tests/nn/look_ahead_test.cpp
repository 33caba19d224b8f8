// The features that look ahead, and the searches that ask for more or less of them.

#include <numeric>

#include <gmock/gmock.h>

#include "outback/nn/backends/backend.hpp"
#include "outback/nn/games/billabong/encoder.hpp"
#include "outback/nn/games/billabong/hops.hpp"
#include "outback/nn/games/jackaroo/encoder.hpp"
#include "outback/nn/games/jackaroo/plan.hpp"
#include "outback/nn/inference/net_evaluator.hpp"
#include "outback/nn/models/shipped.hpp"
#include "outback/search/tree/tree_bot.hpp"
#include "support/games.hpp"
#include "support/sources.hpp"

namespace outback::test {
namespace {

template <int Cards>
jackaroo::detail::HandPlan<Cards> plan_for(std::string_view pieces, std::string_view hand) {
  const auto game = game_with<Jackaroo>();
  const auto state =
      game.parse_position(formatted("{}/H,H,H,70/H,H,H,H/H,H,H,H {}/-/-/- - 3 0", pieces, hand));
  return {jackaroo::detail::Survey(game.rules(), state, 0), 0, state.hands[0]};
}

TEST(HandPlans, PlayTheCardsInTheOrderThatGoesFurthest) {
  using jackaroo::first_safe;
  // Out of Home, back past the Base, and six to the end of the Safe zone.
  const auto short_cut = plan_for<3>("H,H,H,H", "46K");
  ASSERT_EQ(short_cut.pieces.size(), 1);
  EXPECT_EQ(short_cut.pieces[0].to, first_safe + 3);
  EXPECT_EQ(short_cut.pieces[0].cards_to_safe, 3);
  EXPECT_EQ(plan_for<2>("H,H,H,30", "6J").pieces[0].to, first_safe + 1);
  EXPECT_EQ(plan_for<3>("H,H,H,H", "46Q").spare_cards, 3);

  // The Queen would overshoot with one piece, so it goes to the other.
  const auto shared = plan_for<2>("H,H,20,72", "5Q");
  EXPECT_EQ(shared.pieces[0].to, jackaroo::detail::way_of(0, 32));
  EXPECT_EQ(shared.pieces[1].to, first_safe + 2);
  EXPECT_EQ(plan_for<1>("H,H,72,S3", "5").pieces[0].safe, jackaroo::home);
}

TEST(HopGains, SayWhatAPivotOnEachSquareWouldOpen) {
  using namespace billabong;
  const auto game = game_with<Billabong>();
  const auto state = game.parse_position("rg race r R3,3 R1,12 G7,2");
  Moves moves;
  game.legal_moves(state, moves);
  const billabong::detail::HopGains hops(state, 2, 0, moves);
  const auto at = [](int x, int y) { return static_cast<Spot>(lap + square_at({x - 1, y - 1})); };
  const auto front = std::ranges::find(state.mobs[0], at(3, 3)) - state.mobs[0].begin();
  const auto back = std::ranges::find(state.mobs[0], at(1, 12)) - state.mobs[0].begin();
  EXPECT_EQ(hops.own[back].at_spot(at(6, 3)), distance[at(3, 3)] - distance[at(9, 3)]);
  EXPECT_EQ(hops.own[front].at_spot(at(6, 3)), 0);
  EXPECT_EQ(hops.rival.at_spot(at(8, 3)), distance[at(7, 2)] - distance[at(9, 4)]);
  EXPECT_EQ(hops.onward[front].at_spot(at(4, 2)), distance[at(4, 2)] - distance[at(10, 2)]);
}

struct Asked {
  int values_alone = 0;
  int priors = 0;
  int second_looks = 0;
};

template <Game G>
struct Counter {
  NetEvaluator<G> network;
  Asked* asked;

  Evaluation evaluate(const Leaf<G>& leaf, Rng& rng) {
    ++(leaf.is_second_look  ? asked->second_looks
       : leaf.moves.empty() ? asked->values_alone
                            : asked->priors);
    return network.evaluate(leaf, rng);
  }
};

template <Game G>
auto search_opening(const G& game, const SearchSettings& settings, int sims, Asked& asked) {
  const auto network = make_network(shipped_model(signature_of(game)).value_or(Model()));
  TreeBot bot(game, settings, Counter<G>{{game, network}, &asked});
  Rng rng(7);
  decide(bot, game, game.opening(rng), {.sims = sims});
  std::vector<std::pair<std::int64_t, float>> found;
  for (const auto& candidate : bot.candidates())
    found.emplace_back(candidate.visits, candidate.value.value_or(0));
  return found;
}

TEST(LazyPriors, SaveMostPriorsAndChangeNoResult) {
  for (const char* players : {"players=2", "players=4"}) {
    const auto game = game_with<Billabong>(players);
    SearchSettings settings = sparse_search(game);
    Asked lazily;
    const auto lazy = search_opening(game, settings, 2000, lazily);
    settings.lazy_priors = false;
    Asked eagerly;
    EXPECT_EQ(search_opening(game, settings, 2000, eagerly), lazy);
    EXPECT_EQ(lazily.values_alone, 2000);
    EXPECT_LT(lazily.priors, eagerly.priors * 2 / 3);
    EXPECT_EQ(lazily.second_looks, eagerly.second_looks);
    EXPECT_GT(lazily.second_looks, 10);
  }
}

TEST(FirstValueWeight, KeepsEveryValueInRangeAmongFourPlayers) {
  const auto game = game_with<Billabong>("players=4");
  const auto network = make_network(shipped_model(signature_of(game)).value_or(Model()));
  TreeBot bot(game, sparse_search(game), NetEvaluator(game, network));
  const auto state = game.parse_position("rgby race b R9,9 G7,6 G12,6 G13,7 B11,7 B9,13 Y10,10");
  const Values values = decide(bot, game, state, {.sims = 400}).values.value_or(Values());
  EXPECT_GE(std::ranges::min(values), -1.00001);
  EXPECT_NEAR(std::reduce(values.begin(), values.end()), -2, 1e-4);
}

TEST(NewFeatures, LeaveAnOldModelsHashAsItWas) {
  const auto path = source_path("tests/fixtures/billabong-1.safetensors");
  const Model padded = Model::load(path, signature_of(game_with<Billabong>()));
  const Tensors stored = TensorFile::load(path, Model::format).tensors;
  std::uint64_t hash = 0;
  for (const auto& [name, tensor] : stored) {
    for (const std::int32_t bits : tensor.values<std::int32_t>()) hash = hash_of(hash, bits);
  }
  EXPECT_GT(padded.weights.at("embedding").shape[0], stored.at("embedding").shape[0]);
  EXPECT_EQ(padded.hash(), hash);
}

}  // namespace
}  // namespace outback::test

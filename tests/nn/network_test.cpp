#include <numeric>

#include "outback/nn/backends/backend.hpp"
#include "outback/nn/inference/quantised_embedding.hpp"
#include "outback/nn/models/shipped.hpp"
#include "support/networks.hpp"

namespace outback::test {
namespace {

template <class G>
class Networks : public testing::Test {};
TYPED_TEST_SUITE(Networks, BuiltInGames<testing::Types>, );

// The equations in model.hpp, one number at a time.
Answer evaluate_plainly(const Model& model, Query query, int seats) {
  using Numbers = std::vector<double>;
  const auto tensor = [&](const std::string& name) {
    return model.weights.at(name).values<float>();
  };
  const auto add_rows = [&](const char* table, std::span<const Feature> rows, Numbers sum) {
    for (const auto weights = tensor(table); const Feature row : rows) {
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weights[row * sum.size() + i];
    }
    return sum;
  };
  const auto layer = [&](const std::string& name, const Numbers& in) {
    const auto weights = tensor(name + ".weight");
    Numbers out;
    for (const double bias : tensor(name + ".bias"))
      out.push_back(
          std::inner_product(in.begin(), in.end(), &weights[out.size() * in.size()], bias));
    return out;
  };
  const auto relu = [](Numbers units, int power) {
    for (double& unit : units) unit = std::pow(std::max(unit, 0.0), power);
    return units;
  };

  const auto bias = tensor("bias");
  const Numbers hidden =
      relu(add_rows("embedding", query.features, Numbers(bias.begin(), bias.end())),
           model.shape.is_squared() ? 2 : 1);
  const Numbers teams = layer("value_out", relu(layer("value_hidden", hidden), 1));
  for (std::size_t team = 0; team < teams.size(); ++team) query.team_logits[team] += teams[team];
  const Numbers policy = layer("policy", hidden);
  const std::size_t blocks = model.signature.move_blocks();
  for (std::size_t move = 0; move < query.move_logits.size(); ++move) {
    const Numbers rows =
        add_rows("move_embedding", std::span(query.move_features).subspan(move * blocks, blocks),
                 Numbers(policy.size()));
    query.move_logits[move] += std::inner_product(rows.begin(), rows.end(), policy.begin(), 0.0);
  }
  return {values_from(std::span(query.team_logits).first(teams.size()), query.viewer, seats),
          query.move_logits};
}

void expect_the_equations(const Model& model, const std::vector<Query>& queries, int seats) {
  std::vector<Answer> expected;
  expected.reserve(queries.size());
  for (const Query& query : queries) expected.push_back(evaluate_plainly(model, query, seats));
  expect_same(answers_of(*make_network(model), queries), expected);
}

void change_embedding(Model& model, auto change) {
  Tensor& table = model.weights.at("embedding");
  std::vector<float> weights;
  for (const float weight : table.values<float>()) weights.push_back(change(weight));
  table = Tensor::of<float>(weights, table.shape);
}

bool is_quantised(const Model& model) {
  const auto weights = model.weights.at("embedding").values<float>();
  return sparse::QuantisedEmbedding::of(weights, model.shape.width).has_value();
}

TYPED_TEST(Networks, FollowTheirEquationsWhetherOrNotTheyAreQuantised) {
  const auto game = game_with<TypeParam>();
  const auto asked = queries_from_a_game(game);
  for (const Shape& shape : sparse_shapes) {
    Model model = random_model(signature_of(game), shape);
    EXPECT_FALSE(is_quantised(model));
    expect_the_equations(model, asked, game.seats());
    change_embedding(model, [](float weight) { return std::round(weight * 4096) / 4096; });
    EXPECT_TRUE(is_quantised(model));
    expect_the_equations(model, asked, game.seats());
  }
  const Model shipped = *shipped_model(signature_of(game));
  EXPECT_EQ(is_quantised(shipped), TypeParam::name != Connect4::name);
  expect_the_equations(shipped, asked, game.seats());
}

TEST(QuantisedNetworks, AreWhatALearnerPublishesWhileItKeepsTheExactWeights) {
  const Model exact = random_model(signature_of(game_with<Connect4>()), {.width = 32});
  const auto learner = make_learner(exact.signature, exact.shape, {});
  learner->set_weights(exact.weights);
  const Model published{exact.signature, exact.shape, learner->average_weights().tensors()};
  EXPECT_TRUE(is_quantised(published));

  const auto weights = exact.weights.at("embedding").values<float>();
  const auto rounded = published.weights.at("embedding").values<float>();
  const float largest = std::abs(std::ranges::max(weights, {}, [](float x) { return x * x; }));
  for (std::size_t i = 0; i < weights.size(); ++i)
    ASSERT_NEAR(rounded[i], weights[i], largest / 1000);
  const Tensors state = learner->state();
  EXPECT_TRUE(std::ranges::equal(state.at("embedding").values<float>(), weights));
}

TEST(QuantisedNetworks, DoNotOverflowOnTheMostFeaturesAndTheLargestWeights) {
  Model model = random_model(signature_of(game_with<Connect4>()), {.width = 32});
  change_embedding(model, [](float) { return 1023 * 0x1p-16F; });
  ASSERT_TRUE(is_quantised(model));
  Query query;
  for (Feature row = 0; row < most_features; ++row) query.features.push_back(row);
  expect_the_equations(model, {query}, 2);
}

TYPED_TEST(Networks, GiveTheSamePolicyWithoutValues) {
  const auto game = game_with<TypeParam>();
  const auto network = make_network(random_model(signature_of(game), sparse_shapes[1]));
  auto queries = queries_from_a_game(game);
  const auto with = answers_of(*network, queries);
  for (Query& query : queries) query.wants_values = false;
  auto without = answers_of(*network, queries);
  for (std::size_t i = 0; i < with.size(); ++i) without[i].values = with[i].values;
  expect_same(with, without);
}

class CountingNetwork final : public Network {
 public:
  explicit CountingNetwork(const Model& model) : Network({}), network_(make_network(model)) {}
  void evaluate(std::span<Question* const> questions) const override {
    ++calls;
    network_->evaluate(questions);
  }

  mutable int calls = 0;

 private:
  std::shared_ptr<const Network> network_;
};

TYPED_TEST(Networks, TheCacheSavesWorkAndChangesNoAnswer) {
  const auto game = game_with<TypeParam>();
  const Model model = random_model(signature_of(game), Shape());
  const auto plain = make_network(model);
  const auto counting = std::make_shared<CountingNetwork>(model);
  NetEvaluator evaluator(game, counting);
  Rng rng(4);
  const auto start = game.opening(rng);
  constexpr int walks = 2000;
  for (int walk = 0; walk < walks; ++walk) {
    Leaf<TypeParam> leaf;
    leaf.state = start;
    leaf.wants_values = true;
    game.legal_moves(leaf.state, leaf.moves);
    for (int ply = 0; ply < 3; ++ply) {
      game.play(leaf.state, leaf.moves[rng.below(std::min(3, leaf.moves.size()))]);
      game.legal_moves(leaf.state, leaf.moves);
    }
    if (walk % 2 == 0) std::ranges::reverse(leaf.moves);
    leaf.viewer = game.turn(leaf.state);
    leaf.is_second_look = walk % 3 == 0;
    Question question;
    encode(game, leaf.state, leaf.viewer, leaf.moves, question.query, leaf.is_thorough());
    plain->evaluate_one(question);
    const Evaluation answer = evaluator.evaluate(leaf, rng);
    ASSERT_EQ(answer.values, question.answer.values);
    ASSERT_TRUE(std::ranges::equal(answer.logits, question.answer.logits));
  }
  EXPECT_EQ(counting->calls < walks / 2, !HiddenGame<TypeParam>) << counting->calls;
}

}  // namespace
}  // namespace outback::test

#include <gmock/gmock.h>

#include "outback/engine/playout.hpp"
#include "outback/nn/backend.hpp"
#include "outback/nn/net_evaluator.hpp"
#include "outback/tools/games.hpp"
#include "support/games.hpp"
#include "support/program.hpp"

namespace outback::test {
namespace {

using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

// No tensor is left at zero, so that a mistake in any of them shows.
Model random_model(const Signature& signature, const Shape& shape) {
  Model model{signature, shape,
              torch_backend().make_learner(signature, shape, 1, "cpu")->average(0)};
  Rng rng(2);
  for (auto& [name, tensor] : model.weights) {
    std::vector<float> values(tensor.values<float>().size());
    for (float& value : values) value = 0.4F * (rng.uniform() - 0.5F);
    tensor = Tensor::of<float>(values, tensor.shape);
  }
  return model;
}

template <LearnableGame G>
std::vector<Query> queries_from_a_game(const G& game) {
  std::vector<Query> queries;
  Rng rng(3);
  MoveList<G> moves;
  for (Episode episode(game, game.start(rng));
       !is_over(game, episode.state()) && queries.size() < 40;) {
    episode.deal_if_due(1);
    game.legal_moves(episode.state(), moves);
    const bool with_moves = queries.size() % 5 != 0;
    const bool thorough = queries.size() % 2 == 0;
    encode(game, episode.state(), game.turn(episode.state()),
           std::span(moves).first(with_moves ? moves.size() : 0), queries.emplace_back(), thorough);
    episode.play(greedy_move(game, episode.state(), moves, rng));
  }
  return queries;
}

void expect_same(const std::vector<Query>& a, const std::vector<Query>& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    EXPECT_THAT(a[i].team_logits, Pointwise(FloatNear(1e-3F), b[i].team_logits));
    EXPECT_THAT(a[i].move_logits, Pointwise(FloatNear(1e-3F), b[i].move_logits));
  }
}

template <class G>
class Networks : public testing::Test {};
TYPED_TEST_SUITE(Networks, BuiltInGames<testing::Types>, );

TYPED_TEST(Networks, EigenAgreesWithLibTorch) {
  const auto game = game_with<TypeParam>();
  const auto asked = queries_from_a_game(game);
  for (const Shape& shape : {Shape(), Shape{.width = 96, .value_width = 80, .policy_width = 32}}) {
    const Model model = random_model(signature_of(game), shape);
    auto eigen = asked;
    auto torch = asked;
    make_network(model)->evaluate(eigen);
    torch_backend().make_network(model, "cpu")->evaluate(torch);
    expect_same(eigen, torch);
    EXPECT_NE(eigen[1].team_logits, asked[1].team_logits);
    EXPECT_NE(eigen[1].move_logits, asked[1].move_logits);
  }
}

class CountingNetwork final : public Network {
 public:
  explicit CountingNetwork(const Model& model) : network_(make_network(model)) {}
  void evaluate(std::span<Query> queries) const override {
    ++calls;
    network_->evaluate(queries);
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
    game.legal_moves(leaf.state, leaf.moves);
    for (int ply = 0; ply < 3; ++ply) {
      game.play(leaf.state, leaf.moves[rng.below(std::min(3, leaf.moves.size()))]);
      game.legal_moves(leaf.state, leaf.moves);
    }
    if (walk % 2 == 0) std::ranges::reverse(leaf.moves);
    leaf.viewer = game.turn(leaf.state);
    leaf.is_root = walk % 3 == 0;
    Query query;
    encode(game, leaf, query);
    plain->evaluate({&query, 1});
    const Evaluation answer = evaluator.evaluate(leaf, rng);
    ASSERT_EQ(answer.values, decode(game, leaf.viewer, query).values);
    ASSERT_TRUE(std::ranges::equal(answer.logits, query.move_logits));
  }
  EXPECT_EQ(counting->calls < walks / 2, !HiddenGame<TypeParam>) << counting->calls;
}

TEST(Residual, ABatchGivesWhatSinglePositionsGive) {
  const auto game = game_with<Billabong>("players=3");
  const auto network =
      make_network(random_model(signature_of(game), {.architecture = "residual", .width = 32}));
  auto batch = queries_from_a_game(game);
  auto singles = batch;
  network->evaluate(batch);
  for (Query& query : singles) network->evaluate({&query, 1});
  expect_same(batch, singles);
}

class Learning : public testing::Test {
 protected:
  Learning() {
    Rng rng(4);
    for (const Query& query : queries_from_a_game(game_)) {
      batch_.add(query);
      batch_.last_score_target()[rng.below(2)] = 1;
      if (!query.move_logits.empty())
        batch_.last_policy_target()[rng.below(query.move_logits.size())] = 1;
    }
  }

  Billabong game_ = game_with<Billabong>();
  std::unique_ptr<Learner> learner_ =
      torch_backend().make_learner(signature_of(game_), {}, 1, "cpu");
  Samples batch_;
  StepSettings settings_{
      .learning_rate = 0.003, .weight_decay = 0, .clip_norm = 1, .policy_weight = 1};
};

TEST_F(Learning, EmbeddingGradientsMatchFiniteDifferences) {
  const Tensors before = random_model(signature_of(game_), {}).weights;
  learner_->set_weights(before);
  const double norm = learner_->step(batch_, settings_).gradient_norm;
  const Tensors means = learner_->state();
  for (const char* name : {"embedding", "move_embedding"}) {
    const auto mean = means.at(std::string("adam.mean.") + name).values<float>();
    const auto loss_after_nudge = [&](float size) {
      std::vector<float> values(mean.size());
      std::ranges::transform(
          before.at(name).values<float>(), mean, values.begin(),
          [&](float weight, float direction) { return weight + size * direction; });
      Tensors nudged = before;
      nudged[name] = Tensor::of<float>(values, before.at(name).shape);
      learner_->set_weights(nudged);
      const Measures measures = learner_->measure(batch_);
      return measures.value_loss + measures.policy_loss;
    };
    double squares = 0;
    for (const float value : mean) squares += double{value} * value;
    // After one step, Adam's mean is a tenth of the gradient, after clipping.
    const double slope = 10 * std::max(norm, 1.0) * squares;
    EXPECT_NEAR((loss_after_nudge(0.05F) - loss_after_nudge(-0.05F)) / 0.1, slope, 0.03 * slope)
        << name;
  }
}

TEST_F(Learning, ANanChangesNothing) {
  learner_->step(batch_, settings_);
  const Tensors before = learner_->state();
  batch_.team_logits[0] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THROW(learner_->step(batch_, settings_), std::runtime_error);
  EXPECT_TRUE(learner_->state() == before);
}

TEST(ModelFiles, EveryKindOfDamageIsNamed) {
  const Scratch scratch;
  const Signature signature = signature_of(game_with<Connect4>());
  Model model = random_model(signature, {.width = 32});
  model.save(scratch / "good");
  EXPECT_TRUE(Model::load(scratch / "good", signature).weights == model.weights);

  const std::string good = contents(scratch / "good");
  const auto with = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a safetensors file"},
      {"not a model at all", "not a safetensors file"},
      {good.substr(0, 100), "truncated"},
      {good.substr(0, good.size() - 1), "truncated"},
      {good + "x", "bytes after"},
      {good.substr(0, good.size() - 4) + std::string(4, '\xff'), "NaN"},
      {with(R"("version":"1")", R"("version":"9")"), "upgrade"},
      {with("outback-model", "outback-shard"), "not an outback-model"},
      {with(R"("shape":[32])", R"("shape":[99])"), "does not match its size"},
      {with(R"("game":"connect4")", R"("game":"jackaroo")"), "is for 'jackaroo'"},
      {with("side*threat", "side*thrown"), "features"},
      {with(R"("feature_count":"4)", R"("feature_count":"1)"), "features"},
      {with(R"("width":"32")", R"("width":"64")"), "is needed"},
  };
  for (const auto& [bytes, reason] : cases) {
    EXPECT_THAT(refusal([&] { make_network(Model::load(scratch.write("bad", bytes), signature)); }),
                HasSubstr(reason));
  }

  model.weights["bias"] =
      Tensor::of<float>(std::array{std::numeric_limits<float>::infinity()}, {1});
  EXPECT_THROW(model.save(scratch / "good"), std::runtime_error);
  EXPECT_EQ(contents(scratch / "good"), good);
}

}  // namespace
}  // namespace outback::test

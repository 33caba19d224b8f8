#include "outback/engine/base/worker_pool.hpp"
#include "outback/nn/backends/backend.hpp"
#include "outback/nn/inference/sparse_network.hpp"
#include "support/networks.hpp"

namespace outback::test {
namespace {

template <class G>
class WithLibTorch : public testing::Test {};
TYPED_TEST_SUITE(WithLibTorch, BuiltInGames<testing::Types>, );

TYPED_TEST(WithLibTorch, EigenAgreesWithLibTorch) {
  const auto game = game_with<TypeParam>();
  const auto asked = queries_from_a_game(game);
  for (const Shape& shape : sparse_shapes) {
    const Model model = random_model(signature_of(game), shape);
    const auto eigen = answers_of(*make_network(model), asked);
    expect_same(eigen, answers_of(*torch_backend().make_network(model, "cpu"), asked));
    const auto head_start =
        answers_of(*make_network(untrained_model(signature_of(game), shape, 1)), asked);
    EXPECT_NE(eigen[1].values, head_start[1].values);
    EXPECT_NE(eigen[1].logits, asked[1].move_logits);
  }
}

TEST(Residual, EigenAgreesWithLibTorch) {
  const auto game = game_with<Billabong>("players=3");
  const Model model = random_model(signature_of(game), {.architecture = "residual", .width = 32});
  const auto asked = queries_from_a_game(game);
  expect_same(answers_of(*make_sparse_network(model), asked),
              answers_of(*torch_backend().make_network(model, "cpu"), asked));
}

TEST(Residual, ABatchGivesWhatSinglePositionsGive) {
  const auto game = game_with<Billabong>("players=3");
  const auto network =
      make_network(random_model(signature_of(game), {.architecture = "residual", .width = 32}));
  const auto queries = queries_from_a_game(game);
  const auto batch = answers_of(*network, queries);
  // Exactly, since who shares a batch depends on the threads, and games must not.
  for (std::size_t i = 0; i < queries.size(); ++i) {
    const Answer single = answers_of(*network, {queries[i]})[0];
    EXPECT_EQ(single.values, batch[i].values);
    EXPECT_EQ(single.logits, batch[i].logits);
  }
}

template <LearnableGame G>
Samples samples_from_a_game(const G& game, int copies = 1) {
  Samples samples;
  Rng rng(4);
  for (int copy = 0; copy < copies; ++copy) {
    for (const Query& query : queries_from_a_game(game)) {
      samples.add(query);
      if (rng.below(8) > 0) samples.last_score_target()[rng.below(2)] = 1;
      if (query.move_logits.empty()) continue;
      for (const float share : {0.25F, 0.75F})
        samples.last_policy_target()[rng.below(query.move_logits.size())] += share;
    }
  }
  return samples;
}

struct Lesson {
  Measures measured;
  Measures stepped;
  Tensors state;
};

Measures step(Learner& learner, const Samples& batch, const StepSettings& settings) {
  const Measures measures = learner.find_gradient(refer_to_all(batch), settings.policy_weight);
  learner.apply_gradient(settings);
  return measures;
}

Lesson learn(const Model& model, const Samples& batch, bool autograd, int threads, int steps = 1,
             float policy_in_trunk = 1) {
  WorkerPool pool(threads);
  pool.start();
  const Learner::Options options{.threads = threads,
                                 .parallel_for = pool.as_parallel_for(),
                                 .policy_in_trunk = policy_in_trunk};
  const auto learner = autograd
                           ? torch_backend().make_learner(model.signature, model.shape, options)
                           : make_learner(model.signature, model.shape, options);
  learner->set_weights(model.weights);
  Lesson lesson{learner->measure(refer_to_all(batch)), {}, {}};
  for (int made = 0; made < steps; ++made) {
    lesson.stepped = step(*learner, batch,
                          {.learning_rate = 0.01,
                           .weight_decay = 0.1,
                           .clip_norm = 1,
                           .policy_weight = 0.4,
                           .epsilon = 1e-4});
    learner->move_average(0.5);
  }
  lesson.state = learner->state();
  return lesson;
}

// After one step, Adam's mean is a tenth of the gradient.
void expect_same_gradient(const Lesson& a, const Lesson& b) {
  for (const auto part : {&Measures::value_loss, &Measures::policy_loss, &Measures::policy_entropy,
                          &Measures::dead_units, &Measures::gradient_norm}) {
    EXPECT_NEAR(a.measured.*part, b.measured.*part, 1e-4 * b.measured.*part);
    EXPECT_NEAR(a.stepped.*part, b.stepped.*part, 1e-4 * b.stepped.*part);
  }
  for (const auto& [name, tensor] : b.state) {
    if (!name.starts_with("adam.mean.")) continue;
    const auto wanted = tensor.values<float>();
    const auto found = a.state.at(name).values<float>();
    float largest = 0;
    float worst = 0;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      largest = std::max(largest, std::abs(wanted[i]));
      worst = std::max(worst, std::abs(wanted[i] - found[i]));
    }
    EXPECT_LT(worst, 1e-3F * largest) << name;
  }
}

TYPED_TEST(WithLibTorch, TheKernelsAgreeWithAutograd) {
  const auto game = game_with<TypeParam>();
  const Samples batch = samples_from_a_game(game, 3);
  for (const Shape& shape : sparse_shapes) {
    const Model model = random_model(signature_of(game), shape);
    expect_same_gradient(learn(model, batch, false, 1), learn(model, batch, true, 1));
  }
}

TEST(Learners, TakeTheSameStepsAndSaveTheSameTensors) {
  const auto game = game_with<Connect4>();
  const Samples batch = samples_from_a_game(game, 3);
  const Model model = random_model(signature_of(game), Shape());
  const Tensors own = learn(model, batch, false, 2, 5).state;
  const Tensors wanted = learn(model, batch, true, 1, 5).state;
  ASSERT_EQ(own.size(), wanted.size());
  for (const auto& [name, tensor] : wanted) {
    ASSERT_EQ(own.at(name).shape, tensor.shape) << name;
    float worst = 0;
    for (std::size_t i = 0; const float value : tensor.values<float>())
      worst = std::max(worst, std::abs(value - own.at(name).values<float>()[i++]));
    EXPECT_LT(worst, 2e-4F) << name;  // five steps move a weight by up to 0.05
  }
}

TEST(Learners, LetOnlyAShareOfThePolicysGradientIntoTheTrunk) {
  const auto game = game_with<Connect4>();
  Samples batch = samples_from_a_game(game, 3);
  const Model model = random_model(signature_of(game), Shape());
  expect_same_gradient(learn(model, batch, false, 1, 1, 0.1F),
                       learn(model, batch, true, 1, 1, 0.1F));

  std::ranges::fill(batch.score_targets, 0.0F);
  const auto moves = [&](const std::string& weights, float share) {
    const Tensors state = learn(model, batch, false, 1, 1, share).state;
    return std::ranges::any_of(state.at("adam.mean." + weights).values<float>(),
                               [](float mean) { return mean != 0; });
  };
  EXPECT_TRUE(moves("embedding", 0.1F));
  EXPECT_FALSE(moves("embedding", 0));
  EXPECT_TRUE(moves("move_embedding", 0));
}

TYPED_TEST(WithLibTorch, ThreadsDoNotChangeWhatTheKernelsLearn) {
  const auto game = game_with<TypeParam>();
  const Samples batch = samples_from_a_game(game, 10);
  const Model model = random_model(signature_of(game), Shape());
  EXPECT_TRUE(learn(model, batch, false, 5, 4).state == learn(model, batch, false, 1, 4).state);
}

TYPED_TEST(WithLibTorch, ADeepNetworksSlicesAddUpToItsBatchInAFixedOrder) {
  const auto game = game_with<TypeParam>();
  const Samples batch = samples_from_a_game(game, 30);
  const Model model =
      random_model(signature_of(game), {.architecture = "residual", .width = 32, .depth = 2});
  expect_same_gradient(learn(model, batch, true, 3), learn(model, batch, true, 1));
  EXPECT_TRUE(learn(model, batch, true, 3, 3).state == learn(model, batch, true, 3, 3).state);
}

class Learning : public testing::Test {
 protected:
  Billabong game_ = game_with<Billabong>();
  std::unique_ptr<Learner> learner_ = make_learner(signature_of(game_), {}, {.seed = 1});
  Samples batch_ = samples_from_a_game(game_);
  StepSettings settings_{
      .learning_rate = 0.003, .weight_decay = 0, .clip_norm = 1, .policy_weight = 1};
};

TEST_F(Learning, EmbeddingGradientsMatchFiniteDifferences) {
  const Tensors before = random_model(signature_of(game_), {}).weights;
  learner_->set_weights(before);
  const double norm = step(*learner_, batch_, settings_).gradient_norm;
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
      const Measures measures = learner_->measure(refer_to_all(batch_));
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

TEST_F(Learning, PublishedWeightsNeverChange) {
  const auto learner = make_learner(signature_of(game_), {}, {});
  const auto answers = [&](const Network& network) {
    return answers_of(network, queries_from_a_game(game_))[1].logits;
  };
  const auto learn_more = [&] {
    step(*learner, batch_, settings_);
    learner->move_average(1);
    return learner->average_weights();
  };
  const AverageWeights kept = learn_more();
  const auto before = answers(*kept.network);
  EXPECT_EQ(before, answers(*make_network({signature_of(game_), {}, kept.tensors()})));
  for (int made = 0; made < 4; ++made) EXPECT_NE(answers(*learn_more().network), before);
  EXPECT_EQ(answers(*kept.network), before);
}

}  // namespace
}  // namespace outback::test

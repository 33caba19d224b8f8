#include "outback/tools/python/module_network.hpp"

#include "outback/tools/python/batches.hpp"
#include "outback/tools/python/players.hpp"

namespace outback::python {
namespace {

// Passes each call on to the method of the same name.
class PythonLearner final : public Learner {
 public:
  PythonLearner(Rules rules, SharedObject learner, Call& call)
      : rules_(std::move(rules)),
        inputs_(inputs_from(learner->attr("inputs"))),
        learner_(std::move(learner)),
        call_(call) {}

  // A module that has raised may well do so again, and the run must still be saved.
  Measures measure(Batch batch) override {
    try {
      if (!call_.has_failed()) return measures("measure", batch);
    } catch (const Interrupted&) {
      return {};
    }
    return {};
  }

  Measures find_gradient(Batch batch, double policy_weight) override {
    return measures("find_gradient", batch, policy_weight);
  }

  void apply_gradient(const StepSettings& step) override {
    call_.call_back([&] {
      method("apply_gradient")(step.learning_rate, step.weight_decay, step.clip_norm, step.epsilon);
    });
  }

  void move_average(double share) override {
    call_.call_back([&] { method("move_average")(share); });
  }

  AverageWeights average_weights() const override {
    return call_.call_back([&] {
      const SharedObject average = share(method("average")());
      return AverageWeights{
          network_from(rules_, average->attr("evaluator"), call_), [average, &call = call_] {
            return call.call_back(
                [&] { return tensors_of(nb::cast<PlainTensors>(average->attr("stored")())); });
          }};
    });
  }

  void set_weights(const Tensors& weights) override {
    call_.call_back([&] { method("set_weights")(plain(weights)); });
  }

  Tensors state() const override {
    return call_.call_back([&] { return tensors_of(nb::cast<PlainTensors>(method("state")())); });
  }

  void restore(const Tensors& state) override {
    call_.call_back([&] { method("restore")(plain(state)); });
  }

 private:
  nb::object method(const char* name) const { return learner_->attr(name); }

  template <class... More>
  Measures measures(const char* name, Batch batch, More... more) {
    return call_.call_back([&] {
      const nb::object found = method(name)(arrays_of(rules_, batch, inputs_), more...);
      const auto figure = [&](const char* key) { return nb::cast<float>(found.attr(key)); };
      return Measures{
          .value_loss = figure("value_loss"),
          .policy_loss = figure("policy_loss"),
          .policy_entropy = figure("policy_entropy"),
          .dead_units = std::numeric_limits<float>::quiet_NaN(),
          .gradient_norm = figure("gradient_norm"),
          .own_losses = nb::cast<std::map<std::string, float>>(found.attr("own_losses")),
          .own_learning_rate = nb::cast<std::optional<double>>(found.attr("own_learning_rate"))};
    });
  }

  Rules rules_;
  DenseInputs inputs_;
  SharedObject learner_;
  Call& call_;
};

class ModuleNetwork final : public OwnNetwork {
 public:
  ModuleNetwork(Rules rules, nb::object learner, Call& call)
      : rules_(std::move(rules)), learner_(share(std::move(learner))), call_(call) {
    recipe = nb::cast<decltype(recipe)>(learner_->attr("recipe"));
  }

  std::unique_ptr<Learner> make_learner(const Learner::Options& options) const override {
    return call_.call_back([&] {
      return std::make_unique<PythonLearner>(
          rules_, share(learner_->attr("begin")(options.seed, options.threads)), call_);
    });
  }

  std::shared_ptr<const Network> make_network(const Model& model) const override {
    return call_.call_back([&] {
      return network_from(rules_, learner_->attr("evaluator_of")(plain(model.weights)), call_);
    });
  }

  void add_dense_samples(GameData& game) const override {
    rules_.arrays->add_dense_samples(*rules_.any, game);
  }

 private:
  Rules rules_;
  SharedObject learner_;
  Call& call_;
};

}  // namespace

std::unique_ptr<OwnNetwork> own_network_from(const Rules& rules, nb::object learner, Call& call) {
  return std::make_unique<ModuleNetwork>(rules, std::move(learner), call);
}

}  // namespace outback::python

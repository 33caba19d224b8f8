#include "outback/nn/learning/sparse_learner.hpp"

#include <cmath>
#include <numeric>

#include "outback/engine/base/spares.hpp"
#include "outback/nn/inference/quantised_embedding.hpp"
#include "outback/nn/inference/sparse_network.hpp"
#include "outback/nn/learning/sparse_gradient.hpp"

namespace outback {
namespace {

using sparse::AlignedFloats;

// What belongs to a rare feature decays for ever, and arithmetic on subnormal numbers crawls.
float flushed(float number) { return std::abs(number) < 1e-30F ? 0 : number; }

// The weights' running average. It plays, and is exported, with its embedding rounded.
struct Average {
  AlignedFloats weights;
  sparse::QuantisedEmbedding embedding;
};

// Where each tensor lies in one flat array, so that the optimiser can work on any range of that.
class FlatLayout {
 public:
  static constexpr std::size_t cache_line = 16;  // floats

  FlatLayout(Signature signature, Shape shape)
      : signature_(std::move(signature)), shape_(std::move(shape)) {
    SparseTensors<float>(signature_, shape_, [&](std::string_view name, const Dimensions& size) {
      const std::size_t count = std::reduce(size.begin(), size.end(), 1L, std::multiplies());
      places_[std::string(name)] = {size, size_, count};
      size_ += (count + cache_line - 1) / cache_line * cache_line;
      return nullptr;
    });
  }

  std::size_t size() const { return size_; }

  template <class Float>
  SparseTensors<Float> tensors_in(Float* flat) const {
    return {signature_, shape_, [&](std::string_view name, const Dimensions&) {
              return flat + places_.at(std::string(name)).first;
            }};
  }

  std::unique_ptr<Average> make_average() const {
    return std::make_unique<Average>(
        AlignedFloats(size_),
        sparse::QuantisedEmbedding(places_.at("embedding").count, shape_.width));
  }

  std::shared_ptr<const Network> network_of(const std::shared_ptr<const Average>& average) const {
    return make_sparse_network(signature_, shape_, tensors_in(average->weights.data()),
                               average->embedding, average);
  }

  Tensors exported(const Average& average) const {
    Tensors tensors = exported(average.weights);
    tensors["embedding"] =
        Tensor::of<float>(average.embedding.weights(), places_.at("embedding").shape);
    return tensors;
  }

  Tensors exported(const AlignedFloats& flat, const std::string& prefix = "") const {
    Tensors tensors;
    for (const auto& [name, at] : places_)
      tensors[prefix + name] = Tensor::of<float>({flat.data() + at.first, at.count}, at.shape);
    return tensors;
  }

  void import(const Tensors& tensors, AlignedFloats& flat, const std::string& prefix = "") const {
    for (const auto& [name, at] : places_) {
      const Tensor& tensor = find_tensor(tensors, prefix + name, dtype_of<float>, at.shape);
      std::ranges::copy(tensor.values<float>(), flat.data() + at.first);
    }
  }

 private:
  struct Place {
    Dimensions shape;
    std::size_t first;
    std::size_t count;
  };

  Signature signature_;
  Shape shape_;
  std::map<std::string, Place> places_;
  std::size_t size_ = 0;
};

class SparseLearner final : public Learner {
 public:
  SparseLearner(const Signature& signature, const Shape& shape, const Options& options)
      : options_(options),
        layout_(std::make_shared<FlatLayout>(signature, shape)),
        differentiator_(make_sparse_gradient(signature, shape,
                                             layout_->tensors_in(std::as_const(weights_).data()),
                                             layout_->tensors_in(gradient_.data()), options)) {}

  Measures measure(Batch batch) override {
    return batch.empty() ? Measures() : differentiator_->measure(batch);
  }

  Measures find_gradient(Batch batch, double policy_weight) override {
    Measures measures = differentiator_->find(batch, policy_weight);
    gradient_norm_ = measures.gradient_norm;
    return measures;
  }

  // AdamW (Loshchilov and Hutter, 2019), in one pass. Its step count only corrects the early bias,
  // so it may stop where a float does.
  void apply_gradient(const StepSettings& step) override {
    ++steps_;
    const auto clip = static_cast<float>(step.clip_norm / std::max(gradient_norm_, step.clip_norm));
    const auto kept = static_cast<float>(1 - step.learning_rate * step.weight_decay);
    const auto rate = static_cast<float>(step.learning_rate / (1 - std::pow(adam_beta1, steps_)));
    const auto unbias = static_cast<float>(1 / std::sqrt(1 - std::pow(adam_beta2, steps_)));
    const auto epsilon = static_cast<float>(step.epsilon);
    for_each_weight([=, weights = weights_.data(), gradient = gradient_.data(),
                     means = means_.data(), squares = squares_.data()](std::size_t i) {
      const float slope = clip * gradient[i];
      const float mean = flushed(means[i] + float{1 - adam_beta1} * (slope - means[i]));
      const float square =
          flushed(squares[i] + float{1 - adam_beta2} * (slope * slope - squares[i]));
      const float change = rate * mean / (std::sqrt(square) * unbias + epsilon);
      weights[i] = flushed(kept * weights[i] - change);
      means[i] = mean;
      squares[i] = square;
    });
  }

  void move_average(double share) override {
    replace_average([&](AlignedFloats& next) {
      for_each_weight([into = next.data(), from = average_->weights.data(),
                       weights = weights_.data(),
                       kept = static_cast<float>(1 - share)](std::size_t i) {
        into[i] = flushed(weights[i] + kept * (from[i] - weights[i]));
      });
    });
  }

  AverageWeights average_weights() const override {
    return {layout_->network_of(average_),
            [layout = layout_, average = average_] { return layout->exported(*average); }};
  }

  void set_weights(const Tensors& weights) override {
    layout_->import(weights, weights_);
    replace_average([&](AlignedFloats& next) { layout_->import(weights, next); });
  }

  Tensors state() const override {
    Tensors state = layout_->exported(average_->weights);
    state["adam.steps"] = Tensor::of<float>({&steps_, 1}, {});
    state.merge(layout_->exported(weights_, "current."));
    state.merge(layout_->exported(means_, "adam.mean."));
    state.merge(layout_->exported(squares_, "adam.square."));
    return state;
  }

  void restore(const Tensors& state) override {
    steps_ = find_tensor(state, "adam.steps", dtype_of<float>, {}).values<float>()[0];
    replace_average([&](AlignedFloats& next) { layout_->import(state, next); });
    layout_->import(state, weights_, "current.");
    layout_->import(state, means_, "adam.mean.");
    layout_->import(state, squares_, "adam.square.");
  }

 private:
  // With another, since players read the last one where it lies.
  void replace_average(auto fill) {
    const auto next = spares_.take();
    fill(next->weights);
    next->embedding.round(layout_->tensors_in(next->weights.data()).embedding,
                          options_.parallel_for);
    average_ = next;
  }

  // In ranges that are worth a call, and the same on any number of threads.
  template <class Work>
  void for_each_weight(const Work& work) const {
    constexpr std::size_t range = 16384;
    const std::size_t size = layout_->size();
    options_.parallel_for(static_cast<int>((size + range - 1) / range), [&](int index) {
      const Work own = work;  // so that the compiler can see that no store changes it
      const std::size_t end = std::min(size, (index + 1) * range);
      for (std::size_t i = index * range; i < end; ++i) own(i);
    });
  }

  Options options_;
  std::shared_ptr<const FlatLayout> layout_;
  AlignedFloats weights_{layout_->size()};
  AlignedFloats gradient_{layout_->size()};
  AlignedFloats means_{layout_->size()};
  AlignedFloats squares_{layout_->size()};
  float steps_ = 0;
  double gradient_norm_ = 0;
  Spares<Average> spares_{[layout = layout_] { return layout->make_average(); }};
  std::shared_ptr<const Average> average_;
  std::unique_ptr<Gradient> differentiator_;
};

}  // namespace

std::unique_ptr<Learner> make_sparse_learner(const Signature& signature, const Shape& shape,
                                             const Tensors& first_weights,
                                             const Learner::Options& options) {
  auto learner = std::make_unique<SparseLearner>(signature, shape, options);
  learner->set_weights(first_weights);
  return learner;
}

}  // namespace outback

// A gradient is found in two passes. In the first, each task takes a slice of the batch, and works
// out its errors: the loss's derivatives by each layer's outputs. In the second, each takes a part
// of the gradient, and adds up what every slice owes to it, in the slices' order. So no two tasks
// write to one place.

#include "outback/nn/learning/sparse_gradient.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "outback/nn/inference/sparse_rows.hpp"
#include "outback/search/softmax.hpp"

namespace outback {
namespace {

using namespace sparse;
using Row = Eigen::RowVectorXf;

constexpr int step = Shape::head_step;
// Of the embedding, for one task of the second pass. So many stay in the nearest cache.
constexpr int rows_in_part = 64;
// Of the moves' table. Successive moves often add to one row, and the other blocks fill that wait.
constexpr int blocks_in_part = 4;

struct Sizes : Shape {
  int teams;
  int features;
  int move_blocks;

  int embedding_parts() const { return (features + rows_in_part - 1) / rows_in_part; }
};

// What each loss is multiplied by.
struct LossScales {
  float value;
  float policy;
};

template <class T>
std::span<const T> prefetched(const std::vector<T>& column, std::size_t first, std::size_t count) {
  const auto values = std::span(column).subspan(first, count);
  for (std::size_t i = 0; i < count; i += 64 / sizeof(T)) __builtin_prefetch(&values[i]);
  return values;
}

// The window is far larger than the caches, so a slice asks for all its samples before it reads
// one.
struct Sample {
  Sample(const SampleRef& ref, const Sizes& sizes) {
    const Samples& from = *ref.samples;
    const std::size_t index = ref.index;
    const std::size_t first_move = from.move_offsets[index];
    const std::size_t moves = from.move_offsets[index + 1] - first_move;
    features = prefetched(from.features, from.feature_offsets[index],
                          from.feature_offsets[index + 1] - from.feature_offsets[index]);
    team_logits = prefetched(from.team_logits, index * max_seats, sizes.teams);
    score_targets = prefetched(from.score_targets, index * max_seats, sizes.teams);
    move_features =
        prefetched(from.move_features, first_move * sizes.move_blocks, moves * sizes.move_blocks);
    move_logits = prefetched(from.move_logits, first_move, moves);
    policy_targets = prefetched(from.policy_targets, first_move, moves);
  }

  std::span<const Feature> features;
  std::span<const float> team_logits;
  std::span<const float> score_targets;
  std::span<const Feature> move_features;
  std::span<const float> move_logits;
  std::span<const float> policy_targets;
};

auto array_of(std::span<const float> values) {
  return Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values));
}

// Some of a batch's samples. Its matrices have a row for each.
class alignas(64) Slice {
 public:
  // A sample's use of a row of the embedding.
  struct Use {
    Feature row;
    std::uint16_t sample;
  };

  Slice(const Sizes& sizes, const SparseTensors<const float>& weights)
      : uses(sizes.embedding_parts()),
        sizes_(sizes),
        squared_(sizes.is_squared()),
        weights_(weights),
        value_hidden_(weights.value_hidden, sizes.value_width, sizes.width),
        value_out_(weights.value_out, sizes.teams, sizes.value_width),
        policy_(weights.policy, sizes.policy_width, sizes.width) {}

  // With scales, it finds the errors of the heads' outputs. Without, it finds the entropy.
  void forward(Batch batch, std::optional<LossScales> scales) {
    samples.clear();
    for (const SampleRef& ref : batch) __builtin_prefetch(ref.samples);
    for (const SampleRef& ref : batch) samples.emplace_back(ref, sizes_);
    const auto count = std::ssize(samples);
    hidden.resize(count, sizes_.width);
    for (int i = 0; i < count; ++i) {
      sum_embeddings(weights_.embedding, weights_.bias, sizes_.width, squared_, samples[i].features,
                     &hidden(i, 0));
    }
    values_.noalias() = hidden * value_hidden_.transpose();
    values_ = (values_.rowwise() + row(weights_.value_hidden_bias, sizes_.value_width)).cwiseMax(0);
    policies.noalias() = hidden * policy_.transpose();
    policies.rowwise() += row(weights_.policy_bias, sizes_.policy_width);

    judge_teams(scales);
    policy_loss = entropy = 0;
    policy_errors_.setZero(count, sizes_.policy_width);
    move_errors.clear();
    for (int i = 0; i < count; ++i) {
      if (!samples[i].move_logits.empty()) judge_moves(i, scales);
    }
  }

  void backward(float policy_in_trunk) {
    value_errors_.noalias() = team_errors_.lazyProduct(value_out_);
    value_errors_ = (values_.array() > 0).select(value_errors_, 0);
    sum_errors.noalias() = value_errors_ * value_hidden_;
    sum_errors.noalias() += policy_in_trunk * policy_errors_ * policy_;
    if (squared_) {
      sum_errors.array() *= 2 * hidden.array().sqrt();
    } else {
      sum_errors = (hidden.array() > 0).select(sum_errors, 0);
    }

    value_out_gradient.noalias() = team_errors_.transpose().lazyProduct(values_);
    value_hidden_gradient.noalias() = value_errors_.transpose() * hidden;
    policy_gradient.noalias() = policy_errors_.transpose() * hidden;
    add_rows(team_errors_, value_out_bias_gradient);
    add_rows(value_errors_, value_hidden_bias_gradient);
    add_rows(policy_errors_, policy_bias_gradient);
    add_rows(sum_errors, bias_gradient);

    for (auto& part : uses) part.clear();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (const Feature feature : samples[i].features)
        uses[feature / rows_in_part].push_back({feature, static_cast<std::uint16_t>(i)});
    }
  }

  std::vector<Sample> samples;
  Matrix hidden;
  Matrix policies;       // the policy head's outputs, which multiply each move's rows
  float value_loss = 0;  // sums, like the entropy
  float policy_loss = 0;
  float entropy = 0;

  // What the tables' gradients are made from.
  Matrix sum_errors;
  std::vector<std::vector<Use>> uses;  // by part of the embedding
  std::vector<float> move_errors;      // for every move of every sample
  // This slice's share of the others.
  Matrix bias_gradient;
  Matrix value_hidden_gradient;
  Matrix value_hidden_bias_gradient;
  Matrix value_out_gradient;
  Matrix value_out_bias_gradient;
  Matrix policy_gradient;
  Matrix policy_bias_gradient;

 private:
  static Eigen::Map<const Row> row(const float* first, int size) { return {first, size}; }

  static void add_rows(const Matrix& rows, Matrix& sum) {
    sum = rows.row(0);
    for (int i = 1; i < rows.rows(); ++i) sum += rows.row(i);
  }

  // With a column for each team, so that a vector holds many samples.
  void judge_teams(std::optional<LossScales> scales) {
    auto& logits = team_logits_;
    logits = values_.lazyProduct(value_out_.transpose());
    score_targets_.resizeLike(logits);
    for (int i = 0; i < logits.rows(); ++i) {
      for (int team = 0; team < sizes_.teams; ++team) {
        logits(i, team) += samples[i].team_logits[team] + weights_.value_out_bias[team];
        score_targets_(i, team) = samples[i].score_targets[team];
      }
    }
    const auto exp = [](const auto& each) { return each.max(least_logit).exp(); };
    logits.colwise() -= logits.rowwise().maxCoeff().eval();
    logits.colwise() -= exp(logits).rowwise().sum().log().eval();
    value_loss = -(score_targets_ * logits).sum();
    if (!scales) return;
    logits = exp(logits).colwise() * score_targets_.rowwise().sum();
    team_errors_ = scales->value * (logits - score_targets_);
  }

  void judge_moves(int i, std::optional<LossScales> scales) {
    const Sample& sample = samples[i];
    const auto moves = std::ssize(sample.move_logits);
    const int width = sizes_.policy_width;
    if (move_sums_.rows() < moves) move_sums_.resize(moves, width);
    logits_.assign(sample.move_logits.begin(), sample.move_logits.end());
    for (int first = 0; first < width; first += step) {
      const Chunk<step> policy = chunk_at<step>(&policies(i, first));
      for (int move = 0; move < moves; ++move) {
        const Chunk<step> sum = sum_move_rows(
            weights_.move_embedding + first, width,
            row_of(sample.move_features.data(), sizes_.move_blocks, move), sizes_.move_blocks);
        chunk_at<step>(&move_sums_(move, first)) = sum;
        logits_[move] += (sum * policy).sum();
      }
    }

    move_errors.resize(move_errors.size() + moves);
    const auto errors = std::span(move_errors).last(moves);
    const auto targets = array_of(sample.policy_targets);
    softmax(logits_, errors);
    const float log_sum = array_of(logits_).maxCoeff() - std::log(array_of(errors).maxCoeff());
    policy_loss += (targets * (log_sum - array_of(logits_))).sum();
    if (!scales) {
      entropy -= (array_of(errors) * array_of(errors).log()).sum();
      return;
    }
    Eigen::Map<Eigen::ArrayXf>(errors.data(), moves) =
        scales->policy * (targets.sum() * array_of(errors) - targets);
    for (int first = 0; first < width; first += step) {
      Chunk<step> sum = Chunk<step>::Zero();
      for (int move = 0; move < moves; ++move)
        sum += errors[move] * chunk_at<step>(&move_sums_(move, first));
      chunk_at<step>(&policy_errors_(i, first)) = sum;
    }
  }

  const Sizes& sizes_;
  bool squared_;
  const SparseTensors<const float>& weights_;
  Eigen::Map<const Matrix> value_hidden_;
  Eigen::Map<const Matrix> value_out_;
  Eigen::Map<const Matrix> policy_;

  Matrix values_;  // the value head's hidden units
  Eigen::ArrayXXf team_logits_;
  Eigen::ArrayXXf score_targets_;
  Matrix team_errors_;
  Matrix value_errors_;
  Matrix policy_errors_;
  Matrix move_sums_;  // of one sample: for each move, its rows summed
  std::vector<float> logits_;
};

class SparseGradient final : public Gradient {
 public:
  SparseGradient(const Signature& signature, const Shape& shape,
                 const SparseTensors<const float>& weights, const SparseTensors<float>& gradient,
                 const Learner::Options& options)
      : sizes_{shape, signature.teams, signature.feature_count, signature.move_blocks()},
        weights_(weights),
        gradient_(gradient),
        parallel_for_(options.parallel_for),
        policy_in_trunk_(options.policy_in_trunk) {
    list_parts(signature.move_block_ends());
    squares_.resize(parts_.size());
  }

  Measures measure(Batch batch) override {
    const TargetCounts counts(batch);
    for_each_slice(batch, [](Slice& slice, Batch part) { slice.forward(part, std::nullopt); });
    Measures measures = mean_losses(counts);
    Row highest = Row::Zero(sizes_.width);
    for (const Slice& slice : slices_in_use()) {
      measures.policy_entropy += slice.entropy / counts.policies;
      for (const auto& units : slice.hidden.rowwise()) highest = highest.cwiseMax(units);
    }
    measures.dead_units = (highest.array() <= 0).cast<float>().mean();
    return measures;
  }

  Measures find(Batch batch, double policy_weight) override {
    const TargetCounts counts(batch);
    const LossScales scales{1 / counts.scores, static_cast<float>(policy_weight) / counts.policies};
    for_each_slice(batch, [&](Slice& slice, Batch part) {
      slice.forward(part, scales);
      slice.backward(policy_in_trunk_);
    });
    parallel_for_(static_cast<int>(parts_.size()), [&](int index) {
      const auto& [values, add_up] = parts_[index];
      std::ranges::fill(values, 0.0F);
      add_up();
      squares_[index] = array_of(values).square().sum();
    });
    Measures measures = mean_losses(counts);
    measures.gradient_norm = std::sqrt(std::accumulate(squares_.begin(), squares_.end(), 0.0F));
    return measures;
  }

 private:
  // Of the gradient, for one task of the second pass.
  struct Part {
    std::span<float> values;
    std::function<void()> add_up;
  };

  // Roughly in the weights' order, so that the optimiser's tasks fall to the same threads.
  void list_parts(const std::vector<int>& move_block_ends) {
    const auto rows = [](float* table, int width, int first, int end) {
      return std::span(row_of(table, width, first), row_of(table, width, end));
    };
    const auto list_dense = [&](float* first, int size, Matrix Slice::* share) {
      const std::span values(first, size);
      parts_.push_back({values, [this, values, share] { add_shares(values, share); }});
    };
    for (int part = 0; part < sizes_.embedding_parts(); ++part) {
      parts_.push_back({rows(gradient_.embedding, sizes_.width, part * rows_in_part,
                             std::min((part + 1) * rows_in_part, sizes_.features)),
                        [this, part] { add_embedding_part(part); }});
    }
    list_dense(gradient_.bias, sizes_.width, &Slice::bias_gradient);
    list_dense(gradient_.value_hidden_bias, sizes_.value_width, &Slice::value_hidden_bias_gradient);
    list_dense(gradient_.value_out, sizes_.teams * sizes_.value_width, &Slice::value_out_gradient);
    list_dense(gradient_.value_out_bias, sizes_.teams, &Slice::value_out_bias_gradient);
    list_dense(gradient_.policy_bias, sizes_.policy_width, &Slice::policy_bias_gradient);
    list_dense(gradient_.value_hidden, sizes_.value_width * sizes_.width,
               &Slice::value_hidden_gradient);
    list_dense(gradient_.policy, sizes_.policy_width * sizes_.width, &Slice::policy_gradient);
    for (int first = 0; first < sizes_.move_blocks; first += blocks_in_part) {
      const int end = std::min(first + blocks_in_part, sizes_.move_blocks);
      parts_.push_back({rows(gradient_.move_embedding, sizes_.policy_width,
                             first == 0 ? 0 : move_block_ends[first - 1], move_block_ends[end - 1]),
                        [this, first, end] { add_move_blocks(first, end); }});
    }
  }

  std::span<const Slice> slices_in_use() const { return std::span(slices_).first(slice_count_); }

  template <class Work>
  void for_each_slice(Batch batch, Work work) {
    const std::size_t size = std::clamp<std::size_t>(std::bit_floor(batch.size() / 16), 16, 64);
    slice_count_ = (batch.size() + size - 1) / size;
    while (slices_.size() < slice_count_) slices_.emplace_back(sizes_, weights_);
    parallel_for_(static_cast<int>(slice_count_), [&](int index) {
      const Batch rest = batch.subspan(index * size);
      work(slices_[index], rest.first(std::min(size, rest.size())));
    });
  }

  Measures mean_losses(const TargetCounts& counts) const {
    Measures measures;
    for (const Slice& slice : slices_in_use()) {
      measures.value_loss += slice.value_loss / counts.scores;
      measures.policy_loss += slice.policy_loss / counts.policies;
    }
    return measures;
  }

  void add_shares(std::span<float> values, Matrix Slice::* share) const {
    Eigen::Map<Eigen::ArrayXf> sum(values.data(), std::ssize(values));
    for (const Slice& slice : slices_in_use())
      sum += array_of({(slice.*share).data(), values.size()});
  }

  void add_embedding_part(int part) const {
    const int width = sizes_.width;
    float* const table = gradient_.embedding;
    for (const Slice& slice : slices_in_use()) {
      const float* const errors = slice.sum_errors.data();
      const std::span uses(slice.uses[part]);
      in_chunks<64>(width, [=]<int Size>(int first) {
        for (const auto [row, sample] : uses) {
          chunk_at<Size>(row_of(table, width, row) + first) +=
              chunk_at<Size>(row_of(errors, width, sample) + first);
        }
      });
    }
  }

  // Each move has one row in each block.
  void add_move_blocks(int first_block, int end_block) const {
    const int width = sizes_.policy_width;
    const int blocks = sizes_.move_blocks;
    for (const Slice& slice : slices_in_use()) {
      for (int first = 0; first < width; first += step) {
        float* const columns = gradient_.move_embedding + first;
        const float* error = slice.move_errors.data();
        for (int i = 0; i < std::ssize(slice.samples); ++i) {
          const Chunk<step> policy = chunk_at<step>(&slice.policies(i, first));
          const std::span features = slice.samples[i].move_features;
          for (std::size_t move = 0; move < features.size(); move += blocks) {
            const Chunk<step> slope = *error++ * policy;
            for (int block = first_block; block < end_block; ++block)
              chunk_at<step>(row_of(columns, width, features[move + block])) += slope;
          }
        }
      }
    }
  }

  Sizes sizes_;
  SparseTensors<const float> weights_;
  SparseTensors<float> gradient_;
  ParallelFor parallel_for_;
  float policy_in_trunk_;
  std::vector<Slice> slices_;
  std::size_t slice_count_ = 0;
  std::vector<Part> parts_;
  std::vector<float> squares_;  // of each part's values
};

}  // namespace

std::unique_ptr<Gradient> make_sparse_gradient(const Signature& signature, const Shape& shape,
                                               const SparseTensors<const float>& weights,
                                               const SparseTensors<float>& gradient,
                                               const Learner::Options& options) {
  return std::make_unique<SparseGradient>(signature, shape, weights, gradient, options);
}

}  // namespace outback

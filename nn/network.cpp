#include "outback/nn/network.hpp"

#include <Eigen/Core>

#include "outback/nn/backend.hpp"

namespace outback {
namespace {

// Widths are known only at run time, so the work goes in chunks that stay in registers.
template <int Size>
using Chunk = Eigen::Array<float, Size, 1>;

template <int Size>
auto chunk_at(const float* first) {
  return Eigen::Map<const Chunk<Size>, Eigen::Aligned16>(first);
}

// Calls work<Size>(first) on chunks that cover [0, width), as large as possible.
template <int Size, class Work>
void in_chunks(int width, Work work, int first = 0) {
  for (; first + Size <= width; first += Size) work.template operator()<Size>(first);
  if constexpr (Size > Shape::head_step) in_chunks<Size / 2>(width, work, first);
}

// Rows that start on cache lines.
class Table {
 public:
  Table(std::int64_t rows, int width)
      : width_(width), lines_(static_cast<std::size_t>(rows * width / Line::floats)) {}

  auto matrix() {
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<Matrix>(lines_.data()->data(), std::ssize(lines_) * Line::floats / width_,
                              width_);
  }
  const float* row(int index) const {
    return lines_.data()->data() + std::ptrdiff_t{index} * width_;
  }

 private:
  struct alignas(64) Line : std::array<float, 16> {
    static constexpr int floats = 16;
  };

  int width_;
  std::vector<Line> lines_;
};

class SparseNetwork final : public Network {
 public:
  explicit SparseNetwork(const Model& model)
      : width_(model.shape.width),
        value_width_(model.shape.value_width),
        policy_width_(model.shape.policy_width),
        teams_(model.signature.teams),
        move_blocks_(model.signature.move_blocks()),
        embedding_(model.signature.feature_count + 1, width_),
        bias_row_(model.signature.feature_count),
        heads_(width_ + 1, value_width_ + policy_width_),
        value_out_(teams_, value_width_),
        move_embedding_(model.signature.move_feature_count, policy_width_) {
    const auto matrix = [&](std::string_view name, std::int64_t rows, std::int64_t columns) {
      const Dimensions shape =
          name.ends_with("bias") ? Dimensions{columns} : Dimensions{rows, columns};
      const auto values = find_tensor(model.weights, name, dtype_of<float>, shape).values<float>();
      using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
      return Eigen::Map<const Matrix>(values.data(), rows, columns);
    };
    embedding_.matrix() << matrix("embedding", bias_row_, width_), matrix("bias", 1, width_);
    heads_.matrix() << matrix("value_hidden.weight", value_width_, width_).transpose(),
        matrix("policy.weight", policy_width_, width_).transpose(),
        matrix("value_hidden.bias", 1, value_width_), matrix("policy.bias", 1, policy_width_);
    value_out_.matrix() = matrix("value_out.weight", teams_, value_width_);
    std::copy_n(matrix("value_out.bias", 1, teams_).data(), teams_, value_bias_.begin());
    move_embedding_.matrix() =
        matrix("move_embedding", model.signature.move_feature_count, policy_width_);
  }

  void evaluate(std::span<Query> queries) const override {
    for (Query& query : queries) {
      alignas(64) std::array<float, Shape::widest> hidden;
      alignas(64) std::array<float, 2 * Shape::widest_head> heads;
      sum_embeddings(query, hidden);
      apply_heads(hidden.data(),
                  query.move_logits.empty() ? value_width_ : value_width_ + policy_width_, heads);
      add_team_logits(heads.data(), query);
      add_move_logits(heads.data() + value_width_, query);
    }
  }

 private:
  static constexpr int step = Shape::head_step;

  void sum_embeddings(const Query& query, std::span<float> hidden) const {
    in_chunks<64>(width_, [&]<int Size>(int first) {
      Chunk<Size> sum = chunk_at<Size>(embedding_.row(bias_row_) + first);
      for (const Feature feature : query.features) {
        sum += chunk_at<Size>(embedding_.row(feature) + first);
      }
      Eigen::Map<Chunk<Size>>(hidden.data() + first) = sum.max(0.0F);
    });
  }

  // Both heads' first layers as one matrix, a row for each hidden unit. Most units are zero.
  void apply_heads(const float* hidden, int outputs, std::span<float> heads) const {
    FixedVector<std::uint16_t, Shape::widest + 1> active;
    for (int unit = 0; unit < width_; ++unit) {
      *active.end() = unit;
      active.grow(hidden[unit] > 0 ? 1 : 0);
    }
    in_chunks<64>(outputs, [&]<int Size>(int first) {
      Chunk<Size> sum = chunk_at<Size>(heads_.row(width_) + first);
      for (const int unit : active) sum += hidden[unit] * chunk_at<Size>(heads_.row(unit) + first);
      Eigen::Map<Chunk<Size>>(heads.data() + first) = sum;
    });
  }

  void add_team_logits(const float* value_hidden, Query& query) const {
    for (int team = 0; team < teams_; ++team) {
      Chunk<step> sum = Chunk<step>::Zero();
      for (int first = 0; first < value_width_; first += step) {
        sum += chunk_at<step>(value_hidden + first).max(0.0F) *
               chunk_at<step>(value_out_.row(team) + first);
      }
      query.team_logits[team] += sum.sum() + value_bias_[team];
    }
  }

  void add_move_logits(const float* policy, Query& query) const {
    for (int first = 0; first < policy_width_; first += step) {
      const Feature* feature = query.move_features.data();
      for (float& logit : query.move_logits) {
        Chunk<step> sum = chunk_at<step>(move_embedding_.row(*feature++) + first);
        for (int block = 1; block < move_blocks_; ++block) {
          sum += chunk_at<step>(move_embedding_.row(*feature++) + first);
        }
        logit += (sum * chunk_at<step>(policy + first)).sum();
      }
    }
  }

  int width_;
  int value_width_;
  int policy_width_;
  int teams_;
  int move_blocks_;
  Table embedding_;  // with the bias as its last row, like heads_
  int bias_row_;
  Table heads_;
  Table value_out_;
  std::array<float, max_seats> value_bias_{};
  Table move_embedding_;
};

}  // namespace

std::shared_ptr<const Network> make_network(const Model& model, const std::string& device) {
  if (model.shape.is_sparse()) return std::make_shared<SparseNetwork>(model);
  return torch_backend().make_network(model, device);
}

}  // namespace outback

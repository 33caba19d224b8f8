#include "outback/nn/inference/sparse_network.hpp"

#include <bit>
#include <deque>

#include <hwy/highway.h>

#include "outback/nn/inference/quantised_embedding.hpp"
#include "outback/nn/inference/residual_blocks.hpp"

namespace outback {
namespace {

using namespace sparse;
namespace hn = hwy::HWY_NAMESPACE;

class SparseNetwork final : public Network {
 public:
  SparseNetwork(const Signature& signature, const Shape& shape,
                const SparseTensors<const float>& weights, std::shared_ptr<const void> owner,
                const QuantisedEmbedding* quantised, std::optional<ResidualBlocks> blocks = {})
      : Network({}),
        squared_(shape.is_squared()),
        width_(shape.width),
        value_width_(shape.value_width),
        policy_width_(shape.policy_width),
        heads_width_(value_width_ + policy_width_),
        teams_(signature.teams),
        seats_(signature.seats),
        move_blocks_(signature.move_blocks()),
        weights_(weights),
        owner_(std::move(owner)),
        quantised_(quantised),
        blocks_(std::move(blocks)),
        heads_(std::size_t{1} * (width_ + 1) * heads_width_) {
    using Weights = Eigen::Map<const Matrix>;
    Eigen::Map<Matrix>(heads_.data(), width_ + 1, heads_width_)
        << Weights(weights.value_hidden, value_width_, width_).transpose(),
        Weights(weights.policy, policy_width_, width_).transpose(),
        Weights(weights.value_hidden_bias, 1, value_width_),
        Weights(weights.policy_bias, 1, policy_width_);
  }

  [[gnu::flatten]] void evaluate(std::span<Question* const> questions) const override {
    for (Question* question : questions) {
      auto& [query, answer] = *question;
      alignas(64) std::array<float, Shape::widest + 1> hidden;
      alignas(64) std::array<float, 2 * Shape::widest_head> heads;
      if (blocks_) [[unlikely]] {
        blocks_->apply(weights_.embedding, weights_.bias, query.features, hidden.data());
      } else if (quantised_ != nullptr) {
        quantised_->sum(weights_.bias, squared_, query.features, hidden.data());
      } else {
        sum_embeddings(weights_.embedding, weights_.bias, width_, squared_, query.features,
                       hidden.data());
      }
      hidden[width_] = 0;
      apply_heads(hidden.data(), query.wants_values ? 0 : value_width_,
                  query.move_logits.empty() ? value_width_ : heads_width_, heads);
      if (query.wants_values) answer.values = values(heads.data(), query);
      answer.logits = query.move_logits;
      add_to_logits(heads.data() + value_width_, query, answer.logits);
    }
  }

 private:
  static constexpr int step = Shape::head_step;

  // Those above zero, and then copies of the zero that follows the last unit.
  FixedVector<std::uint16_t, Shape::widest + 8> active_units(const float* hidden) const {
    // For each byte, the places of its bits.
    alignas(16) static constexpr auto places = [] {
      std::array<std::array<std::uint16_t, 8>, 256> table{};
      for (unsigned byte = 0; byte < table.size(); ++byte) {
        int count = 0;
        for (unsigned bits = byte; bits != 0; bits &= bits - 1)
          table[byte][count++] = std::countr_zero(bits);
      }
      return table;
    }();
    constexpr hn::CappedTag<float, 8> tag;
    constexpr hn::FixedTag<std::uint16_t, 8> units;
    FixedVector<std::uint16_t, Shape::widest + 8> active;
    std::uint16_t* end = active.data();
    auto firsts = hn::Zero(units);
    for (int first = 0; first < width_; first += 8) {
      unsigned byte = 0;
      for (std::size_t i = 0; i < 8; i += hn::MaxLanes(tag))
        byte |= hn::BitsFromMask(tag, hn::Gt(hn::Load(tag, hidden + first + i), hn::Zero(tag)))
                << i;
      hn::StoreU(hn::Add(hn::Load(units, places[byte].data()), firsts), units, end);
      end += std::popcount(byte);
      firsts = hn::Add(firsts, hn::Set(units, 8));
    }
    hn::StoreU(firsts, units, end);
    active.grow(static_cast<int>(end - active.data()));
    return active;
  }

  // Most hidden units are zero, and their rows are skipped.
  void apply_heads(const float* hidden, int first_output, int end, std::span<float> heads) const {
    const auto active = active_units(hidden);
    in_chunks<std::max(widest_chunk / 4, step)>(
        end,
        [&]<int Size>(int first) {
          const float* columns = heads_.data() + first;
          const auto term = [&](int unit) {
            return hidden[unit] * chunk_at<Size>(row_of(columns, heads_width_, unit));
          };
          // Four sums, so that none waits long for its last term.
          std::array<Chunk<Size>, 4> sums;
          sums.fill(Chunk<Size>::Zero());
          sums[0] = chunk_at<Size>(row_of(columns, heads_width_, width_));
          for (int i = 0; i < active.size(); i += 4) {
            for (int j = 0; j < 4; ++j) sums[j] += term(active[i + j]);
          }
          chunk_at<Size>(heads.data() + first) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        },
        first_output);
  }

  Values values(const float* value_hidden, const Query& query) const {
    auto team_logits = query.team_logits;
    for (int team = 0; team < teams_; ++team) {
      Chunk<step> sum = Chunk<step>::Zero();
      for (int first = 0; first < value_width_; first += step) {
        sum += chunk_at<step>(value_hidden + first).max(0.0F) *
               chunk_at<step>(row_of(weights_.value_out, value_width_, team) + first);
      }
      team_logits[team] += sum.sum() + weights_.value_out_bias[team];
    }
    return values_from(std::span(team_logits).first(teams_), query.viewer, seats_);
  }

  void add_to_logits(const float* policy, const Query& query, std::span<float> logits) const {
    if (logits.empty()) return;
    const std::uint32_t uniform = query.uniform_move_blocks;
    // The other blocks, as the stretches between those.
    FixedVector<std::pair<int, int>, 17> stretches;
    for (int block = 0; block < move_blocks_;) {
      const std::uint32_t rest = block < 32 ? uniform >> block : 0;
      const int count = rest == 0 ? move_blocks_ - block : std::countr_zero(rest);
      if (count > 0) stretches.push_back({block, count});
      block += count + (rest == 0 ? 0 : std::countr_one(rest >> count));
    }
    for (int first = 0; first < policy_width_; first += step) {
      const float* columns = weights_.move_embedding + first;
      const Feature* features = query.move_features.data();
      Chunk<step> shared = Chunk<step>::Zero();
      for (auto left = uniform; left != 0; left &= left - 1)
        shared += sum_move_rows(columns, policy_width_, features + std::countr_zero(left), 1);
      for (float& logit : logits) {
        Chunk<step> move = shared;
        for (const auto [block, count] : stretches)
          move += sum_move_rows(columns, policy_width_, features + block, count);
        logit += (move * chunk_at<step>(policy + first)).sum();
        features += move_blocks_;
      }
    }
  }

  bool squared_;
  int width_;
  int value_width_;
  int policy_width_;
  int heads_width_;
  int teams_;
  int seats_;
  int move_blocks_;
  SparseTensors<const float> weights_;
  std::shared_ptr<const void> owner_;
  const QuantisedEmbedding* quantised_;  // in place of the weights' own, unless null
  std::optional<ResidualBlocks> blocks_;
  // Both heads' first layers as one matrix: a row for each hidden unit, and then the biases.
  AlignedFloats heads_;
};

}  // namespace

std::shared_ptr<const Network> make_sparse_network(const Signature& signature, const Shape& shape,
                                                   const SparseTensors<const float>& weights,
                                                   const QuantisedEmbedding& embedding,
                                                   std::shared_ptr<const void> owner) {
  return std::make_shared<SparseNetwork>(signature, shape, weights, std::move(owner), &embedding);
}

std::shared_ptr<const Network> make_sparse_network(const Model& model) {
  struct Copies {
    std::deque<AlignedFloats> tensors;
    std::optional<QuantisedEmbedding> embedding;
  };
  const auto copies = std::make_shared<Copies>();
  const SparseTensors<const float> weights(
      model.signature, model.shape, [&](std::string_view name, const Dimensions& size) {
        const auto values = find_tensor(model.weights, name, dtype_of<float>, size).values<float>();
        float* copy = copies->tensors.emplace_back(values.size()).data();
        std::ranges::copy(values, copy);
        return copy;
      });
  const std::span embedding(weights.embedding,
                            std::size_t{1} * model.signature.feature_count * model.shape.width);
  copies->embedding = QuantisedEmbedding::of(embedding, model.shape.width);
  return std::make_shared<SparseNetwork>(
      model.signature, model.shape, weights, copies,
      copies->embedding ? &*copies->embedding : nullptr,
      model.shape.is_sparse() ? std::nullopt : std::optional(ResidualBlocks(model)));
}

}  // namespace outback

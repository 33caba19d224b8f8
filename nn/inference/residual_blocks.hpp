#pragma once

#include "outback/nn/inference/sparse_rows.hpp"

namespace outback::sparse {

// The "residual" trunk for one position, so that its models also play where there is no LibTorch.
class ResidualBlocks {
 public:
  explicit ResidualBlocks(const Model& model) {
    const int width = model.shape.width;
    for (int index = 0; index < model.shape.depth; ++index) {
      const auto read = [&](const char* part, const Dimensions& size) -> Matrix {
        const std::string name = "trunk.block" + std::to_string(index) + part;
        const auto values = find_tensor(model.weights, name, dtype_of<float>, size).values<float>();
        return Eigen::Map<const Matrix>(values.data(), width, std::ssize(values) / width);
      };
      blocks_.push_back({read("_norm.weight", {width}), read("_norm.bias", {width}),
                         read("_in.weight", {width, width}), read("_in.bias", {width}),
                         read("_out.weight", {width, width}), read("_out.bias", {width})});
    }
  }

  [[gnu::noinline]] void apply(const float* embedding, const float* bias,
                               std::span<const Feature> features, float* hidden) const {
    using Vector = Eigen::VectorXf;
    const auto width = static_cast<int>(blocks_[0].scale.size());
    Vector sums = Eigen::Map<const Vector>(bias, width);
    for (const Feature feature : features)
      sums += Eigen::Map<const Vector>(row_of(embedding, width, feature), width);
    for (const auto& [scale, shift, in, in_bias, out, out_bias] : blocks_) {
      const Vector centred = sums.array() - sums.mean();
      const float spread = std::sqrt(centred.array().square().mean() + 1e-5F);
      const Vector inner = in * (centred.cwiseProduct(scale) / spread + shift) + in_bias;
      sums += out * inner.cwiseMax(0) + out_bias;
    }
    Eigen::Map<Vector>(hidden, width) = sums.cwiseMax(0);
  }

 private:
  struct Block {
    Eigen::VectorXf scale;  // of the layer norm
    Eigen::VectorXf shift;
    Matrix in;
    Eigen::VectorXf in_bias;
    Matrix out;
    Eigen::VectorXf out_bias;
  };

  std::vector<Block> blocks_;
};

}  // namespace outback::sparse

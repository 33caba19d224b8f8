#pragma once

// The architectures. A trunk turns the summed embeddings, [batch, width], into the hidden units
// that both heads read, of the same shape. To add one, write a Trunk and list it in `trunks`.

#include <map>
#include <memory>
#include <string>

#include <torch/nn/module.h>
#include <torch/nn/modules/linear.h>
#include <torch/nn/modules/normalization.h>

#include "outback/nn/models/model.hpp"

namespace outback::detail {

struct Trunk : torch::nn::Module {
  virtual torch::Tensor forward(torch::Tensor sums) = 0;
};

// sparse_network.cpp has the Eigen twins of these two.
struct SparseTrunk final : Trunk {
  explicit SparseTrunk(const Shape& /*shape*/) {}

  torch::Tensor forward(torch::Tensor sums) override { return sums.relu(); }
};

// A square has a term for each pair of features, so one layer can relate two pieces.
struct SquaredTrunk final : Trunk {
  explicit SquaredTrunk(const Shape& /*shape*/) {}

  torch::Tensor forward(torch::Tensor sums) override { return sums.relu().square(); }
};

// `depth` pre-norm residual blocks of two layers each.
struct ResidualTrunk final : Trunk {
  explicit ResidualTrunk(const Shape& shape) {
    for (int i = 0; i < shape.depth; ++i) {
      const std::string name = "block" + std::to_string(i);
      blocks.push_back(
          {register_module(name + "_norm", torch::nn::LayerNorm(std::vector<int64_t>{shape.width})),
           register_module(name + "_in", torch::nn::Linear(shape.width, shape.width)),
           register_module(name + "_out", torch::nn::Linear(shape.width, shape.width))});
      // Each block starts as the identity, so depth does not slow the first steps.
      blocks.back().out->weight.detach().zero_();
      blocks.back().out->bias.detach().zero_();
    }
  }

  torch::Tensor forward(torch::Tensor sums) override {
    for (auto& [norm, in, out] : blocks) sums = sums + out(in(norm(sums)).relu());
    return sums.relu();
  }

  struct Block {
    torch::nn::LayerNorm norm;
    torch::nn::Linear in;
    torch::nn::Linear out;
  };
  std::vector<Block> blocks;
};

template <class T>
std::shared_ptr<Trunk> make_trunk(const Shape& shape) {
  return std::make_shared<T>(shape);
}

inline const std::map<std::string, std::shared_ptr<Trunk> (*)(const Shape&)> trunks{
    {"sparse", make_trunk<SparseTrunk>},
    {"squared", make_trunk<SquaredTrunk>},
    {"residual", make_trunk<ResidualTrunk>},
};

}  // namespace outback::detail

// The only translation unit that sees LibTorch, whose headers are slow to compile.

#include "outback/nn/backend.hpp"

#include <mutex>

#include <torch/utils.h>

#include "outback/nn/torch/learner.hpp"

namespace outback::detail {
namespace {

// Evaluates all its queries as one batch.
class TorchNetwork final : public Network {
 public:
  TorchNetwork(const Model& model, torch::Device device)
      : net_(std::make_unique<Net>(model.signature, model.shape)) {
    net_->load_weights(model.weights);
    net_->to(device);
    net_->eval();
  }

  void evaluate(std::span<Query> queries) const override {
    const TorchThread thread;
    const torch::NoGradGuard no_grad;
    Samples batch;
    for (const Query& query : queries) batch.add(query);
    const Net::Outputs outputs = net_->forward(batch);
    const torch::Tensor team_logits = outputs.team_logits.cpu().contiguous();
    const torch::Tensor move_logits = outputs.move_logits.cpu();
    const auto teams = team_logits.size(1);
    for (int i = 0; i < batch.size(); ++i) {
      std::copy_n(team_logits.data_ptr<float>() + i * teams, teams, queries[i].team_logits.begin());
      std::copy_n(move_logits.data_ptr<float>() + batch.move_offsets[i],
                  queries[i].move_logits.size(), queries[i].move_logits.begin());
    }
  }

 private:
  std::unique_ptr<Net> net_;
};

class TorchBackend final : public Backend {
 public:
  std::unique_ptr<Learner> make_learner(const Signature& signature, const Shape& shape,
                                        std::uint64_t seed,
                                        const std::string& device) const override {
    const TorchThread thread;
    const std::scoped_lock lock(generator_mutex_);
    torch::manual_seed(seed);
    return std::make_unique<TorchLearner>(signature, shape, find_device(device));
  }

  std::shared_ptr<const Network> make_network(const Model& model,
                                              const std::string& device) const override {
    const TorchThread thread;
    const std::scoped_lock lock(generator_mutex_);
    return std::make_shared<TorchNetwork>(model, find_device(device));
  }

  std::vector<std::string> architectures() const override {
    std::vector<std::string> names;
    names.reserve(trunks.size());
    for (const auto& trunk : trunks) names.push_back(trunk.first);
    return names;
  }

  void require_device(const std::string& device) const override { find_device(device); }

 private:
  // Modules draw their first weights from LibTorch's one global generator.
  mutable std::mutex generator_mutex_;
};

}  // namespace
}  // namespace outback::detail

const outback::Backend* outback_torch_backend() {
  static const outback::detail::TorchBackend backend;
  return &backend;
}

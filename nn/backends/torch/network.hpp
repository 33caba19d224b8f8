#pragma once

#include "outback/nn/backends/torch/net.hpp"
#include "outback/nn/inference/network.hpp"

namespace outback::detail {

// Evaluates all its queries as one batch.
class TorchNetwork final : public Network {
 public:
  TorchNetwork(std::shared_ptr<Net> net, const Signature& signature, torch::Device device)
      : Network(traits_on(device.str(), Query::Inputs::sparse)),
        net_(std::move(net)),
        seats_(signature.seats) {}

  void evaluate(std::span<Question* const> questions) const override {
    const TorchThread thread;
    const torch::NoGradGuard no_grad;
    Samples batch;
    for (const Question* question : questions) batch.add(question->query);
    // Matrix kernels sum a last, partial tile in another order. With none, an answer does not
    // depend on its batch, and so nor do games on the threads.
    constexpr int tile = 16;
    while (batch.size() % tile != 0) batch.add(Query());
    const Net::Outputs outputs = net_->forward(batch);
    const auto teams = outputs.team_logits.size(1);
    // As one tensor, so that a device is waited for once.
    const torch::Tensor all =
        torch::cat({outputs.team_logits.flatten(), outputs.move_logits}).cpu();
    const float* team_logits = all.data_ptr<float>();
    const float* move_logits = team_logits + batch.size() * teams;
    for (std::size_t i = 0; i < questions.size(); ++i) {
      auto& [query, answer] = *questions[i];
      answer.values = values_from(std::span(team_logits + i * teams, teams), query.viewer, seats_);
      answer.logits.assign(move_logits + batch.move_offsets[i],
                           move_logits + batch.move_offsets[i + 1]);
    }
  }

 private:
  std::shared_ptr<Net> net_;
  int seats_;
};

}  // namespace outback::detail

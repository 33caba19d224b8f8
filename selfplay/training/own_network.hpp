#pragma once

#include "outback/nn/backends/backend.hpp"
#include "outback/selfplay/games/game_data.hpp"

namespace outback {

// A network for train() that is not Outback's own, such as a PyTorch module. It reads dense
// observations. To end the run, and have it saved, it
// may set the request's `stop` and throw Interrupted.
class OwnNetwork {
 public:
  // In place of the sparse network's, under those that the user gives.
  static constexpr std::string_view training_defaults = R"(
network.architecture = "module"
search.second_look = 0
long_search.sims = 0
optimiser.batch = 256
optimiser.learning_rate = 0.003
optimiser.epsilon = 1e-8
optimiser.weight_decay = 0.01
optimiser.policy_weight = 0.5
optimiser.average_steps = 1000
optimiser.batch_scale = 1
storage.checkpoint_games = 2000
)";

  // A run records what each of these is, and announces a change.
  static constexpr std::array<const char*, 3> recipe_keys{"network", "loss", "optimizer"};

  virtual ~OwnNetwork() = default;

  // Those that are not the default, each as a line that tells it from any other.
  std::map<std::string, std::string> recipe;

  virtual std::unique_ptr<Learner> make_learner(const Learner::Options& options) const = 0;
  // From any thread.
  virtual std::shared_ptr<const Network> make_network(const Model& model) const = 0;
  virtual void add_dense_samples(GameData& game) const = 0;
};

// A run's network, ready to play: its own, if it has one.
inline std::shared_ptr<const Network> playing_network(const OwnNetwork* own, const Model& model,
                                                      const std::string& device) {
  return own != nullptr ? own->make_network(model) : make_network(model, device);
}

}  // namespace outback

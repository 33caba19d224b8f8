#include "outback/selfplay/training/self_play/service.hpp"

#include "outback/engine/base/latest.hpp"
#include "outback/selfplay/cluster/portable_bots.hpp"
#include "outback/selfplay/cluster/serialization.hpp"

namespace outback {

template <class Archive>
void serialize(Archive& archive, PlayedGame& value) {
  auto& [data, weights_games, effort] = value;
  archive(data, weights_games, effort.seconds, effort.leaves, effort.batches);
}

namespace {

struct SelfPlaySetup {
  std::string game;
  std::string settings;  // as TOML
  std::vector<std::string> openings;
  cluster::PortableBots recorded;
  cluster::PortableBots against;
  cluster::PortableBots fixed_partner;
  std::string device;
  InFlight in_flight;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(game, settings, openings, recorded, against, fixed_partner, device, in_flight.games,
            in_flight.overlaps);
  }
};

using SelfPlayTask = std::pair<std::int64_t, int>;

class SelfPlayService final : public cluster::Service {
 public:
  SelfPlayService(std::span<const GameEntry> games, const SelfPlaySetup& setup,
                  const Deadline& deadline)
      : game_(make_game(games, setup.game)),
        plan_{TrainSettings(), setup.openings, cluster::make_bots(*game_, setup.recorded),
              cluster::make_bots(*game_, setup.against),
              cluster::make_bots(*game_, setup.fixed_partner)},
        device_(setup.device),
        players_(spare_players(*game_, plan_, deadline)),
        streams_([this, shape = setup.in_flight] {
          return std::make_unique<SelfPlayStream>(players_, plan_.settings, shape, weights_);
        }) {
    plan_.settings.read(setup.settings, game_->facts().name);
  }

  Work begin(std::string task) override {
    const auto [first, count] = cluster::from_bytes<SelfPlayTask>(std::move(task));
    return plan_.recorded.empty() ? training_games(first, count) : dataset_game(first);
  }

  void update(std::string&& bytes) override {
    const Model model = Model::from_file(cluster::from_bytes<TensorFile>(std::move(bytes)),
                                         game_->facts().signature);
    PlayingWeights weights{make_network(model, device_), model.games};
    // With no files to go by, a rank keeps the first weights that reach it after each checkpoint.
    const TrainSettings& settings = plan_.settings;
    const std::int64_t checkpoint = model.games - model.games % settings.storage.checkpoint_games;
    if (settings.seats.past_share > 0 && checkpoint > std::exchange(last_checkpoint_, checkpoint))
      past_.add(checkpoint, weights.network, settings);
    weights.past = std::make_shared<PastNetworks>(past_);
    weights_.set(std::make_shared<PlayingWeights>(std::move(weights)));
  }

 private:
  Work dataset_game(std::int64_t number) const {
    return [game = self_play_game(players_, number)](
               Questions& questions) -> std::optional<cluster::Reply> {
      const auto data = game(questions);
      if (!data) return std::nullopt;
      return cluster::Reply{.games = 1, .bytes = cluster::to_bytes(*data)};
    };
  }

  // The stream has a flight of its own, which outlasts the task.
  Work training_games(std::int64_t first, int count) const {
    return [stream = streams_.take(), next = first, count](Questions& /*questions*/) mutable {
      std::vector<PlayedGame> games;
      while (std::ssize(games) < count)
        std::ranges::move(stream->advance([&] { return UnfinishedGame{next++}; }),
                          std::back_inserter(games));
      return cluster::Reply{.games = std::ssize(games), .bytes = cluster::to_bytes(games)};
    };
  }

  std::shared_ptr<const AnyGame> game_;
  SelfPlayPlan plan_;
  std::string device_;
  Latest<PlayingWeights> weights_;
  Spares<SelfPlayer> players_;
  Spares<SelfPlayStream> streams_;
  PastNetworks past_;
  std::int64_t last_checkpoint_ = 0;
};

}  // namespace

const cluster::ServiceEntry self_play_service{
    "self-play",
    [](auto games, std::string setup,
       const Deadline& deadline) -> std::unique_ptr<cluster::Service> {
      return std::make_unique<SelfPlayService>(
          games, cluster::from_bytes<SelfPlaySetup>(std::move(setup)), deadline);
    }};

void set_up_self_play(cluster::Coordinator& coordinator, const AnyGame& game,
                      const SelfPlayPlan& plan, const std::string& device, InFlight in_flight) {
  const std::string& spec = game.facts().spec;
  const auto portable = [](const std::vector<BotConfig>& bots) {
    cluster::PortableBots recipes;
    for (const BotConfig& bot : bots) recipes.emplace_back(bot.label, bot.recipe);
    return recipes;
  };
  const SelfPlaySetup setup{spec,
                            plan.settings.toml(spec),
                            plan.openings,
                            portable(plan.recorded),
                            portable(plan.against),
                            portable(plan.fixed_partner),
                            device,
                            in_flight};
  coordinator.set_up({std::string(self_play_service.name), cluster::to_bytes(setup)}, 1,
                     plan.recorded.empty() ? InFlight() : in_flight);
}

std::shared_ptr<const std::string> pack_weights(const Model& model) {
  return cluster::pack(cluster::Update{cluster::to_bytes(model.to_file())});
}

std::string pack_self_play_task(std::int64_t first, int count) {
  return cluster::to_bytes(SelfPlayTask(first, count));
}

std::vector<PlayedGame> unpack_played_games(std::string reply) {
  return cluster::from_bytes<std::vector<PlayedGame>>(std::move(reply));
}

GameData unpack_game(std::string reply) { return cluster::from_bytes<GameData>(std::move(reply)); }

}  // namespace outback

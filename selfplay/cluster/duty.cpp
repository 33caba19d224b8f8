#include "outback/selfplay/cluster/duty.hpp"

#include <mutex>

#include "outback/nn/files.hpp"
#include "outback/selfplay/table.hpp"
#include "outback/selfplay/training/self_play.hpp"

namespace outback::cluster {
namespace {

class TableDuty final : public Duty {
 public:
  TableDuty(std::span<const GameEntry> games, const TableBrief& brief, const Deadline& deadline)
      : game_(make_game(games, brief.game)), options_(brief.options) {
    options_.deadline = deadline;
    if (!options_.log.empty()) make_folder(options_.log);
    // A bot comes once for each partnership that it is in.
    std::map<std::pair<std::string, const TensorFile*>, std::size_t> first_copies;
    for (const auto& [label, recipe] : brief.bots) {
      const auto [first, is_new] =
          first_copies.try_emplace({recipe.text, recipe.model.get()}, bots_.size());
      bots_.push_back(is_new ? parse_bot(*game_, recipe) : bots_[first->second]);
      bots_.back().recipe.model.reset();
      bots_.back().label = label;
    }
  }

  Player player() override {
    return [this, table = std::make_shared<Table>(*game_, options_)](const Order& order) {
      Table::Request request{{}, order.group, order.number, order.transcript};
      for (const int index : order.bots) request.by_seat.push_back(&bots_.at(index));
      std::vector<GameData> games;
      games.push_back(table->play(request));
      return games;
    };
  }

 private:
  std::shared_ptr<const AnyGame> game_;
  PlayOptions options_;
  std::vector<BotConfig> bots_;
};

class TrainingDuty final : public Duty {
 public:
  TrainingDuty(std::span<const GameEntry> games, const TrainingBrief& brief,
               const Deadline& deadline)
      : game_(make_game(games, brief.game)), brief_(brief), deadline_(deadline) {
    settings_.read(brief.settings, game_->facts().name);
  }

  Player player() override {
    const auto self_play = std::make_shared<SelfPlay>(*game_, settings_, brief_.openings);
    return [this, self_play](const Order& order) {
      return self_play->play(*network(), order.number, order.count, deadline_);
    };
  }

  void set_weights(TensorFile&& model) override {
    auto latest =
        make_network(Model::from_file(std::move(model), game_->facts().signature), brief_.device);
    const std::scoped_lock lock(mutex_);
    network_.swap(latest);
  }

 private:
  std::shared_ptr<const Network> network() {
    const std::scoped_lock lock(mutex_);
    return network_;
  }

  std::shared_ptr<const AnyGame> game_;
  TrainingBrief brief_;
  Deadline deadline_;
  TrainSettings settings_;
  std::mutex mutex_;
  std::shared_ptr<const Network> network_;
};

}  // namespace

std::unique_ptr<Duty> make_duty(std::span<const GameEntry> games, const Brief& brief,
                                const Deadline& deadline) {
  if (const auto* tables = std::get_if<TableBrief>(&brief))
    return std::make_unique<TableDuty>(games, *tables, deadline);
  return std::make_unique<TrainingDuty>(games, std::get<TrainingBrief>(brief), deadline);
}

}  // namespace outback::cluster

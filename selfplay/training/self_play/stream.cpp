#include "outback/selfplay/training/self_play/stream.hpp"

#include <utility>

namespace outback {

SelfPlayStream::SelfPlayStream(const Spares<SelfPlayer>& players, const TrainSettings& settings,
                               InFlight in_flight, const Latest<PlayingWeights>& latest)
    : players_(players), settings_(settings), latest_(latest), flight_(in_flight) {}

void SelfPlayStream::begin(const UnfinishedGame& game) {
  const auto player = players_.take();
  playing_[game.number] = player;
  player->use(weights_->network);
  player->begin(game, weights_->past ? weights_->past->rival_in(game.number, settings_) : nullptr);
  flight_.add([this, player, weights_games = weights_->games](Questions& questions) {
    player->use(weights_->network);
    auto data = player->advance(questions);
    if (!data) return false;
    playing_.erase(data->record.number);
    finished_.push_back({std::move(*data), weights_games});
    return true;
  });
}

std::vector<PlayedGame> SelfPlayStream::advance(const std::function<UnfinishedGame()>& next) {
  const auto began = Clock::now();
  if (flight_.has_room()) weights_ = latest_.get();
  while (flight_.has_room()) begin(next());
  const auto [leaves, calls] = flight_.advance().answered();
  effort_.leaves += leaves;
  effort_.batches += calls;
  effort_.seconds += seconds_since(began);
  if (!finished_.empty()) finished_[0].effort = std::exchange(effort_, {});
  return take_finished();
}

std::vector<UnfinishedGame> SelfPlayStream::unfinished() const {
  std::vector<UnfinishedGame> games;
  games.reserve(playing_.size());
  for (const auto& [number, player] : playing_) games.push_back(player->save());
  return games;
}

}  // namespace outback

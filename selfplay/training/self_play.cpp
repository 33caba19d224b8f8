#include "outback/selfplay/training/self_play.hpp"

namespace outback {

std::vector<GameData> SelfPlay::play(const Network& network, std::int64_t first, int count,
                                     const Deadline& deadline) {
  while (std::ssize(players_) < count)
    players_.push_back(game_->self_player(*settings_, openings_));
  queries_.resize(players_.size());
  std::vector<SelfPlayer*> playing;
  for (int i = 0; i < count; ++i) {
    players_[i]->begin(first + i);
    playing.push_back(players_[i].get());
  }

  for (int batches = 0; !playing.empty(); ++batches) {
    if (batches % 16 == 0 && deadline.passed()) return {};
    for (std::size_t i = 0; i < playing.size();) {
      if (playing[i]->advance(queries_[i])) {
        ++i;
        continue;
      }
      std::swap(queries_[i], queries_[playing.size() - 1]);
      playing[i] = playing.back();
      playing.pop_back();
    }
    if (!playing.empty()) network.evaluate(std::span(queries_).first(playing.size()));
  }

  std::vector<GameData> games(count);
  for (int i = 0; i < count; ++i) games[i] = players_[i]->finish();
  return games;
}

}  // namespace outback

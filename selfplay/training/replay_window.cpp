#include "outback/selfplay/training/replay_window.hpp"

namespace outback {

void ReplayWindow::add(GameData game) {
  const Samples& samples = games_.emplace_back(std::move(game)).samples;
  for (int index = 0; index < samples.size(); ++index) slots_.push_back({&samples, index});
}

void ReplayWindow::trim(std::int64_t samples) {
  while (size() - games_.front().samples.size() >= samples) {
    slots_.erase(slots_.begin(), slots_.begin() + games_.front().samples.size());
    games_.pop_front();
  }
}

double ReplayWindow::draw(int count, Rng& rng, Samples& batch) const {
  // The window is far larger than the caches. In separate passes, the misses overlap.
  std::vector<Slot> picked(count);
  std::int64_t ages = 0;
  for (Slot& slot : picked) {
    const std::int64_t age = rng.below(size());
    slot = slots_[size() - 1 - age];
    ages += age;
  }
  for (const auto [game, index] : picked) game->prefetch(index);
  batch.clear();
  for (const auto [game, index] : picked) batch.add(*game, index, 1);
  return static_cast<double>(ages) / count;
}

}  // namespace outback

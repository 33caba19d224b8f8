#include "outback/selfplay/training/game_feed.hpp"

namespace outback {

GameFeed::GameFeed(const AnyGame& game, const SelfPlayPlan& plan,
                   const Latest<PlayingWeights>& weights, WorkerPool& pool, const Options& options,
                   UnlearnedGames resumed)
    : pool_(pool),
      most_samples_waiting_(options.most_samples_waiting),
      players_(spare_players(game, plan, Deadline({.stop = &stopped_}))),
      resumed_(std::move(resumed.unfinished)),
      next_number_(options.first_number + std::ssize(resumed.finished) + std::ssize(resumed_)) {
  for (const UnfinishedGame& each : resumed_)
    next_number_ = std::max(next_number_, each.number + 1);
  std::vector<PlayedGame> finished;
  finished.reserve(resumed.finished.size());
  for (GameData& each : resumed.finished)
    finished.push_back({std::move(each), options.first_number});
  add(std::move(finished));
  for (int thread = 0; thread < pool.threads(); ++thread)
    streams_.emplace_back(players_, plan.settings, options.in_flight, weights);
  if (options.coordinator != nullptr)
    remote_.emplace(*options.coordinator, weights, options.first_number);
}

bool GameFeed::work(int thread) {
  if (stopped_) return false;
  if (samples_waiting_ >= most_samples_waiting_) {
    paused_ = true;
    return false;
  }
  try {
    auto arrived = remote_ ? remote_->take() : std::vector<PlayedGame>();
    add(arrived.empty() ? streams_[thread].advance([this] { return next_game(); })
                        : std::move(arrived));
    return true;
  } catch (const Interrupted&) {
    stopped_ = true;  // the stream has questions that will never be answered
    return false;
  }
}

UnfinishedGame GameFeed::next_game() {
  const std::scoped_lock lock(mutex_);
  if (resumed_.empty()) return {next_number_++};
  UnfinishedGame game = std::move(resumed_.back());
  resumed_.pop_back();
  return game;
}

void GameFeed::add(std::vector<PlayedGame> games) {
  if (games.empty()) return;
  for (PlayedGame& game : games) {
    const std::scoped_lock lock(mutex_);
    samples_waiting_ += game.data.samples.size();
    waiting_.push_back(std::move(game));
    ++games_waiting_;
  }
  std::vector<std::unique_ptr<const GameData>> to_free;  // once the lock has gone
  const std::scoped_lock lock(dropped_->mutex);
  to_free.swap(dropped_->games);
}

std::shared_ptr<const GameData> GameFeed::share(GameData game) const {
  return {new GameData(std::move(game)), [dropped = dropped_](const GameData* unused) {
            const std::scoped_lock lock(dropped->mutex);
            dropped->games.emplace_back(unused);
          }};
}

std::optional<PlayedGame> GameFeed::next(std::int64_t samples_wanted, const Deadline& deadline) {
  // Only once most of the backlog has gone, so that threads are not woken for every game.
  if (2 * samples_waiting_ < most_samples_waiting_ && paused_.exchange(false)) pool_.wake_helpers();
  pool_.check();
  if (remote_) remote_->check();
  if (games_waiting_ == 0) {
    pool_.do_shared([&] {
      while (games_waiting_ == 0 && !deadline.passed()) work(0);
      const Deadline moment({.ms = 20});
      while (samples_waiting_ < samples_wanted && !moment.passed() && !stopped_) work(0);
    });
    if (games_waiting_ == 0) return std::nullopt;
  }
  const std::scoped_lock lock(mutex_);
  PlayedGame game = std::move(waiting_.front());
  waiting_.pop_front();
  samples_waiting_ -= game.data.samples.size();
  --games_waiting_;
  return game;
}

void GameFeed::stop() {
  stopped_ = true;
  if (remote_) remote_->stop();
}

UnlearnedGames GameFeed::take_unlearned() {
  UnlearnedGames games{.unfinished = std::move(resumed_)};
  for (SelfPlayStream& stream : streams_) {
    add(stream.take_finished());
    std::ranges::move(stream.unfinished(), std::back_inserter(games.unfinished));
  }
  for (std::vector<PlayedGame> arrived; remote_ && !(arrived = remote_->take()).empty();)
    add(std::exchange(arrived, {}));
  for (PlayedGame& game : waiting_) games.finished.push_back(std::move(game.data));
  return games;
}

}  // namespace outback

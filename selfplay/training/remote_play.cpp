#include "outback/selfplay/training/remote_play.hpp"

namespace outback {

RemotePlay::RemotePlay(cluster::Crew& crew, cluster::TrainingBrief brief, const Model& model,
                       int games_in_order)
    : crew_(crew), published_(Clock::now()), weights_(cluster::pack(model.to_file())) {
  crew.brief(std::move(brief));
  exchange_ =
      std::async(std::launch::async, &RemotePlay::keep_busy, this, model.games, games_in_order);
}

void RemotePlay::publish(const Model& model) {
  constexpr double interval = 0.1;
  if (seconds_since(published_) < interval) return;
  published_ = Clock::now();
  auto packed = cluster::pack(model.to_file());
  const std::scoped_lock lock(mutex_);
  weights_.swap(packed);
}

std::optional<cluster::Reply> RemotePlay::take() {
  if (exchange_.valid() && exchange_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    exchange_.get();
  const std::scoped_lock lock(mutex_);
  if (inbox_.empty()) return std::nullopt;
  cluster::Reply reply = std::move(inbox_.front());
  inbox_.pop_front();
  return reply;
}

// The hands pause while the learner is well behind, or their games would be stale when it got to
// them. Seeds are far from the run's own numbers, and from those of its earlier sittings.
void RemotePlay::keep_busy(std::int64_t games_before, int games_in_order) {
  const int most_waiting = std::max(2, 16 / games_in_order) * crew_.threads();
  for (std::int64_t orders = 0; !stopped_; crew_.poll()) {
    std::unique_lock lock(mutex_);
    crew_.set_weights(weights_);
    if (std::ssize(inbox_) >= most_waiting) continue;
    lock.unlock();
    while (crew_.has_room()) {
      const auto number = static_cast<std::int64_t>(hash_of(games_before, orders++) >> 2);
      crew_.send({number, games_in_order}, [this](cluster::Reply reply) {
        const std::scoped_lock arrival(mutex_);
        inbox_.push_back(std::move(reply));
      });
    }
  }
}

}  // namespace outback

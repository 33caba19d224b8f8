#include "outback/selfplay/training/ladder_schedule.hpp"

#include <cmath>
#include <utility>

namespace outback {

LadderSchedule::LadderSchedule(const AnyGame& game, const TrainPlan& plan,
                               const TrainRequest& request, WorkerPool& pool)
    : ladder_(game, plan, request.device, request.network),
      settings_(plan.self_play.settings.ladder),
      folder_{request.folder},
      pool_(pool),
      run_stopped_(request.stop) {}

void LadderSchedule::resume(const Counters& counters, LadderHistory history) {
  at_last_round_ = counters;
  history_ = std::move(history);
}

// Loading networks and winding down take time too, so it aims below its share.
double LadderSchedule::seconds_allowed(const Counters& now) const {
  return std::min(0.8 * (settings_.share * now.seconds - now.ladder_seconds),
                  std::max(settings_.share * settings_.seconds, 1.0));
}

// The fewest that can use up the ladder's share between one round and the next.
int LadderSchedule::threads_to_borrow() const {
  return std::max(1, static_cast<int>(std::ceil(settings_.share * pool_.threads())));
}

bool LadderSchedule::can_play(const Counters& now) const {
  return !playing_.valid() && now.games > at_last_round_.games && seconds_allowed(now) >= 0.05;
}

bool LadderSchedule::is_due(const Counters& now) const {
  return now.seconds >= at_last_round_.seconds + settings_.seconds && can_play(now) &&
         (pool_.threads() == 1 || pool_.free_helpers() >= threads_to_borrow());
}

void LadderSchedule::start(const Counters& now, std::function<Model()> model) {
  const int threads = threads_to_borrow();
  begin(now, std::move(model), threads);
  // The round starts threads of its own, so as many helpers stand idle.
  for (int i = 1; i < threads; ++i)
    pool_.set_aside(WorkerPool::Work::shared, [round = playing_] { round.wait(); });
}

void LadderSchedule::play_last(const Counters& now, std::function<Model()> model) {
  begin(now, std::move(model), pool_.threads());
}

void LadderSchedule::begin(const Counters& now, std::function<Model()> model, int threads) {
  at_last_round_ = now;
  next_history_ = history_;
  counted_until_ = Clock::now();
  share_of_threads_ = static_cast<double>(threads) / pool_.threads();
  // With no helper the owner plays the round, and cannot pass on a stop.
  const Ladder::Limits limits{seconds_allowed(now) / share_of_threads_, threads,
                              pool_.free_helpers() > 0 ? &stopped_ : run_stopped_};
  playing_ =
      pool_.set_aside(WorkerPool::Work::shared, [this, make_model = std::move(model), limits] {
        try {
          report_.round =
              ladder_.play(folder_, make_model(), limits, next_history_,
                           [&](const std::string& text) { report_.warnings.push_back(text); });
        } catch (const Interrupted&) {
          report_.round.reset();
        }
      });
}

double LadderSchedule::take_seconds() {
  if (!playing_.valid()) return 0;
  return share_of_threads_ * seconds_since(std::exchange(counted_until_, Clock::now()));
}

std::optional<LadderSchedule::Report> LadderSchedule::take_report() {
  if (!playing_.valid() || playing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return std::nullopt;
  std::exchange(playing_, {}).get();
  history_ = next_history_;
  return std::exchange(report_, {});
}

}  // namespace outback

// A run alternates between stints of play and learning, and chores. Within a stint, workers play
// games with the latest weights while the games already in are learned from, in order. Between
// stints nothing is in flight here, so the ladder has every thread and a save is exact.

#include "outback/selfplay/training/train.hpp"

#include <algorithm>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/nn/files.hpp"
#include "outback/selfplay/jobs.hpp"
#include "outback/selfplay/training/learning.hpp"
#include "outback/selfplay/training/plan.hpp"
#include "outback/selfplay/training/remote_play.hpp"
#include "outback/selfplay/training/self_play.hpp"
#include "outback/selfplay/training/shard.hpp"

namespace outback {
namespace {

class Run {
 public:
  // Checks all that it can before anything is written.
  Run(const AnyGame& game, const TrainRequest& request, TrainObserver& observer)
      : game_(game),
        request_(request),
        observer_(observer),
        folder_{request.folder},
        plan_(TrainPlan::make(game, request)),
        settings_(plan_.settings),
        ladder_(game, settings_, request.device, request.threads),
        learning_(game.facts().signature, settings_, request.device),
        counters_(plan_.saved ? plan_.saved->counters : Counters()),
        metrics_(folder_.metrics(), counters_) {
    if (request.data) shards_.emplace(game, *request.data);
    if (shards_ && !request.seconds && !request.games)
      request_.games = plan_.source.first_game + shards_->games();
    for (int i = 0; i < request.threads; ++i)
      workers_.emplace_back(game, settings_, plan_.openings);
    for (const std::string& warning : plan_.warnings) observer.warning(warning);
    if (plan_.first_model) learning_.start_from(plan_.first_model->weights);
    if (plan_.saved) resume(*plan_.saved);
    plan_.saved.reset();
  }

  Counters run() {
    started_ = Clock::now();
    seconds_before_ = last_ladder_ = counters_.seconds;
    if (request_.seconds) deadline_ = Deadline({.ms = 1000 * (*request_.seconds - now())});
    games_at_ladder_ = counters_.games;
    std::filesystem::create_directories(folder_.checkpoint_folder());
    write_file(folder_.config(), settings_.toml(game_.facts().spec));
    save();
    metrics_.add_changes(plan_.changes);
    if (!plan_.changes.empty()) write_metrics_and_save();
    if (request_.crew != nullptr && !shards_) {
      remote_.emplace(*request_.crew,
                      cluster::TrainingBrief{game_.facts().spec, settings_.toml(game_.facts().spec),
                                             plan_.openings, request_.device},
                      learning_.model(), settings_.games_in_flight());
    }

    while (!is_finished() && !interrupt_requested) {
      play_and_learn(std::min(next_save(), next_ladder()));
      // The last round is what lets best.safetensors be the network that the run ends with.
      if (now() >= next_ladder() || is_finished()) climb_ladder();
      if (now() >= next_save() || is_finished() || interrupt_requested) write_metrics_and_save();
    }
    explain_result();
    return counters_;
  }

 private:
  double now() const { return seconds_before_ + seconds_since(started_); }

  bool is_finished() const {
    return (request_.games && counters_.games >= *request_.games) ||
           (request_.seconds && now() >= *request_.seconds);
  }

  // Sooner while the run is young, so that there is soon a model to try.
  double next_save() const {
    return last_save_ + std::min(settings_.storage.save_seconds, std::max(2.0, last_save_ / 2));
  }

  double next_ladder() const { return last_ladder_ + settings_.ladder.seconds; }

  void explain_result() {
    if (counters_.games > 0 && counters_.steps == 0) {
      observer_.warning(
          formatted("nothing has been learned yet: steps start after replay.first_samples = {}, "
                    "and there are {} samples",
                    settings_.replay.first_samples, counters_.samples));
    }
    if (!std::filesystem::exists(folder_.best())) return;
    const std::int64_t best = Model::load(folder_.best(), game_.facts().signature).games;
    if (best == counters_.games) return;
    observer_.notice(
        formatted("the ladder's best network, which net:path=DIR plays, is the one after {} games. "
                  "For the latest, add checkpoint=latest",
                  best));
  }

  void resume(const SavedRun& saved) {
    in_context(quote(folder_.state().string()),
               [&] { learning_.restore(saved.learner, counters_, saved.credit); });
    records_ = saved.ladder_records;
    games_saved_ = counters_.games;
    folder_.discard_unsaved(counters_.games);
    refill_window(saved.window_first_game);
    observer_.notice(
        formatted("resuming after {} games and {:.0f} s", counters_.games, counters_.seconds));
    for (const auto& [key, before, after] : plan_.changes) {
      observer_.notice(
          formatted("{} changes from {} to {}", key, printable(before), printable(after)));
    }
  }

  void refill_window(std::int64_t first) {
    ReplayWindow& window = learning_.window();
    for (const auto& [number, path] : list_shards(folder_.data())) {
      const ShardInfo shard = ShardInfo::read(path);
      if (shard.first_game + shard.games <= first) continue;
      for (GameData& game : shard.load(game_)) {
        if (game.record.number >= first) window.add(std::move(game));
      }
    }
    for (auto number = std::max(first, plan_.source.first_game);
         shards_ && number < counters_.games; ++number) {
      window.add(stored_game(number));
    }
    if (const auto missing = counters_.games - first - std::ssize(window.games()); missing > 0) {
      observer_.warning(formatted("{} games of the replay window are not in {}: it will refill",
                                  missing, quote(folder_.data().string())));
    }
  }

  void play_and_learn(double until) {
    learning_.catch_up(counters_, metrics_, deadline_);  // steps may be left from the last stop
    const std::int64_t stint_first = counters_.games;
    std::int64_t next = stint_first;
    run_jobs(request_.threads, [&]() -> Job {
      const std::int64_t first = next;
      const std::int64_t round = shards_ ? 1 : settings_.games_in_flight();
      next = std::min(first + round, request_.games.value_or(first + round));
      if (next == first || deadline_.passed() || (first > stint_first && now() >= until)) return {};
      if (shards_)
        return [this, first](int) -> Delivery { return [this, first] { study(first); }; };
      if (auto reply = remote_ ? remote_->take() : std::nullopt)
        return adoption(std::move(*reply), first, next);
      return [this, first, count = static_cast<int>(next - first)](int worker) -> Delivery {
        const auto began = Clock::now();
        auto games = workers_[worker].play(*learning_.network(), first, count, deadline_);
        const double each = seconds_since(began) / count;
        return [this, each, played = std::move(games)]() mutable { take(played, each); };
      };
    });
  }

  // Games from another rank take the place of those from `first` up to `end`.
  Job adoption(cluster::Reply reply, std::int64_t first, std::int64_t end) {
    const double each = reply.seconds / static_cast<double>(reply.games.size());
    reply.games.resize(end - first);
    for (GameData& game : reply.games) game.record.number = first++;
    return [this, each, games = std::move(reply.games)](int) mutable -> Delivery {
      return [this, each, played = std::move(games)]() mutable { take(played, each); };
    };
  }

  GameData stored_game(std::int64_t number) {
    GameData game = shards_->game(number - plan_.source.first_game);
    game.record.number = number;
    return game;
  }

  void study(std::int64_t number) {
    if (deadline_.passed()) return;
    try {
      std::array games{stored_game(number)};
      take(games, 0);
    } catch (const Interrupted&) {
      return;  // while a shard was loading; the run saves as it stands
    }
  }

  void take(std::span<GameData> games, double play_seconds_each) {
    // Games after one that was cut short would leave a gap in the numbers. A resume plays them.
    if (games.empty() || games[0].record.number != counters_.games || interrupt_requested) return;
    const auto began = Clock::now();
    const std::int64_t interval = settings_.storage.checkpoint_games;
    for (GameData& game : games) {
      sims_ += game.sims;
      metrics_.add_game(game, play_seconds_each);
      learning_.add(std::move(game), counters_, metrics_);
      if (counters_.games % interval == 0) write_checkpoint();
    }
    learning_.catch_up(counters_, metrics_, deadline_);
    if (remote_) remote_->publish(learning_.model());
    metrics_.add_learning_time(seconds_since(began));

    counters_.seconds = now();
    if (now() >= metrics_.last_line_seconds() + settings_.storage.metrics_seconds) write_metrics();
    double done = request_.seconds ? now() / *request_.seconds : 0;
    if (request_.games) {
      done = std::max(done,
                      static_cast<double>(counters_.games) / static_cast<double>(*request_.games));
    }
    observer_.progress({counters_, done, static_cast<double>(sims_) / seconds_since(started_),
                        learning_.last_step()});
  }

  void write_checkpoint() {
    Model model = learning_.model();
    model.seconds = now();
    model.save(folder_.checkpoint(counters_.games));
    folder_.thin_checkpoints(settings_.storage.checkpoints);
  }

  void climb_ladder() {
    // Loading networks and winding down take time too, so it aims below its share.
    const double allowed = 0.8 * (settings_.ladder.share * now() - counters_.ladder_seconds);
    const double began = last_ladder_ = now();
    if (allowed < 0.05 || counters_.games == games_at_ladder_ || interrupt_requested) return;
    games_at_ladder_ = counters_.games;
    try {
      const double most = settings_.ladder.share * settings_.ladder.seconds;
      report(ladder_.play(folder_, learning_.model(), std::min(allowed, std::max(most, 1.0)),
                          records_));
    } catch (const Interrupted&) {
      observer_.notice("the ladder was interrupted");
    }
    counters_.ladder_seconds += now() - began;
    write_metrics();
  }

  void report(Ladder::Round round) {
    std::vector<std::string> scores;
    scores.reserve(round.rungs.size());
    for (const Ladder::Rung& rung : round.rungs) {
      scores.push_back(formatted("{:.0f}% ± {:.0f} against {}", 100 * rung.score,
                                 100 * rung.score_error, printable(rung.opponent)));
    }
    if (!scores.empty()) observer_.notice("ladder: " + join(scores, ", "));
    if (!round.warning.empty()) observer_.warning(printable(round.warning));
    metrics_.add_ladder(std::move(round));
  }

  void write_metrics() {
    counters_.seconds = now();
    metrics_.write_line(counters_, learning_.probe(),
                        request_.threads + (remote_ ? remote_->threads() : 0));
  }

  void write_metrics_and_save() {
    if (metrics_.has_news(counters_)) write_metrics();
    counters_.seconds = now();
    save();
  }

  // The window is saved as shards, which later saves need not write again.
  void save() {
    const auto& window = learning_.window().games();
    const std::int64_t window_first =
        window.empty() ? counters_.games : window.front().record.number;
    const Signature& signature = game_.facts().signature;
    ShardWriter shard;
    for (const GameData& game : window) {
      if (shards_ || game.record.number < games_saved_) continue;
      shard.add(game);
      if (shard.is_full() || &game == &window.back())
        shard.write(folder_.data(), signature, "train");
    }
    SavedRun{signature,    settings_.toml(game_.facts().spec),
             counters_,    learning_.credit(),
             window_first, plan_.source,
             records_,     learning_.state()}
        .save(folder_.state());
    learning_.model().save(folder_.latest());
    folder_.trim_data(std::uintmax_t{1'000'000} * settings_.storage.data_mb, window_first);
    games_saved_ = counters_.games;
    last_save_ = counters_.seconds;
  }

  const AnyGame& game_;
  TrainRequest request_;
  TrainObserver& observer_;
  RunFolder folder_;
  TrainPlan plan_;
  const TrainSettings& settings_;
  Ladder ladder_;
  Learning learning_;
  Counters counters_;
  Metrics metrics_;
  Ladder::Records records_;
  std::optional<ShardCycle> shards_;
  std::vector<SelfPlay> workers_;
  std::optional<RemotePlay> remote_;

  Clock::time_point started_;
  Deadline deadline_;
  double seconds_before_ = 0;
  double last_save_ = 0;
  double last_ladder_ = 0;
  std::int64_t games_saved_ = 0;
  std::int64_t games_at_ladder_ = 0;
  std::int64_t sims_ = 0;  // since this process started
};

}  // namespace

Counters train(const AnyGame& game, const TrainRequest& request, TrainObserver& observer) {
  // A mistake should not leave a folder behind.
  torch_backend();
  if (!std::filesystem::exists(request.folder)) check_training(game, request);
  const FolderLock lock(request.folder);
  Run run(game, request, observer);
  try {
    return run.run();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        formatted("{}. The run has stopped, and resumes from its last save", error.what()));
  }
}

}  // namespace outback

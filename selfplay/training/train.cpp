// The calling thread runs the loop: it takes a game, makes the steps that are due, and sees to
// whatever else is. The other threads play, and turn to each step's tasks as they are posted. Saves
// and the ladder are handed to them too, with the weights as they stood.

#include "outback/selfplay/training/train.hpp"

#include <algorithm>

#include "outback/engine/base/cpu_time.hpp"
#include "outback/engine/base/display.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/selfplay/arena/match_report.hpp"
#include "outback/selfplay/storage/shard_cycle.hpp"
#include "outback/selfplay/training/game_feed.hpp"
#include "outback/selfplay/training/ladder_schedule.hpp"
#include "outback/selfplay/training/plan.hpp"
#include "outback/selfplay/training/resume.hpp"
#include "outback/selfplay/training/run_writer.hpp"

namespace outback {
namespace {

class TrainingRun {
 public:
  // Checks all that it can before anything is written.
  TrainingRun(const AnyGame& game, const TrainRequest& request, Observer& observer)
      : game_(game),
        request_(request),
        observer_(observer),
        folder_{request.folder},
        plan_(TrainPlan::make(game, request)),
        settings_(plan_.self_play.settings),
        pool_(request.threads),
        ladder_(game, plan_, request, pool_),
        trainer_(game.facts().signature, settings_, request, plan_.parent, pool_),
        writer_(folder_, settings_.storage, pool_),
        counters_(plan_.saved ? plan_.saved->counters : Counters()),
        metrics_(folder_.metrics(), counters_) {
    if (request.data) shards_.emplace(game, *request.data, warn_, settings_.targets);
    if (shards_ && !request.seconds && !request.games)
      request_.games = plan_.source.first_game + shards_->games();
    for (const std::string& warning : plan_.warnings) observer.warning(warning);
    if (plan_.first_model) trainer_.start_from(plan_.first_model->weights);
    if (plan_.saved) resume(*plan_.saved);
    plan_.saved.reset();
  }
  TrainingRun(const TrainingRun&) = delete;
  TrainingRun& operator=(const TrainingRun&) = delete;
  ~TrainingRun() { stop_threads(); }

  Counters run() {
    start();
    if (!is_over()) {
      start_threads();
      learn();
      stop_threads();
      finish();
    } else if (counters_.games > 0 && !is_stopped()) {
      observer_.notice(
          "the run has already had all that was asked: the totals are for the whole run, so raise "
          "them to go on");
    }
    explain_result();
    return counters_;
  }

 private:
  double now() const { return seconds_before_ + seconds_since(started_); }

  bool is_stopped() const { return Deadline({.stop = request_.stop}).passed(); }
  bool is_over() const {
    return deadline_.passed() || (request_.games && counters_.games >= *request_.games);
  }

  double share_done() const {
    const auto games = static_cast<double>(counters_.games);
    return std::max(request_.seconds ? counters_.seconds / *request_.seconds : 0,
                    request_.games ? games / static_cast<double>(*request_.games) : 0);
  }

  void resume(const SavedRun& saved) {
    in_context(quote(folder_.state().string()),
               [&] { trainer_.restore(saved.learner, counters_, saved.progress); });
    ladder_.resume(counters_, saved.ladder);
    games_saved_ = counters_.games;
    folder_.discard_unsaved(counters_.games);
    restore_window(saved.window_first_game);
    for (const auto& each : trainer_.window().games())
      games_ended_ += each.data->record.ending != Ending::draw ? 1 : 0;
    if (trainer_.has_diverged()) {
      go_back_to_sound_weights(
          trainer_, untrained_model(game_.facts().signature, settings_.network, settings_.seed),
          folder_, warn_);
    }
    if (settings_.seats.past_share > 0) remember_checkpoints(trainer_, game_, folder_, warn_);
    observer_.notice(
        formatted("resuming after {} games and {:.0f} s", counters_.games, counters_.seconds));
    for (const auto& [key, before, after] : plan_.changes) {
      observer_.notice(
          formatted("{} changes from {} to {}", key, printable(before), printable(after)));
    }
  }

  void restore_window(std::int64_t first) {
    ReplayWindow& window = trainer_.window();
    refill_window(trainer_, game_, folder_, first, warn_);
    for (auto number = std::max(first, plan_.source.first_game);
         shards_ && number < counters_.games; ++number) {
      window.add({number, trainable_part(stored_game(number - plan_.source.first_game))});
    }
    if (const auto missing = counters_.games - first - std::ssize(window.games()); missing > 0) {
      observer_.warning(formatted("{} games of the replay window are not in {}: it will refill",
                                  missing, quote(folder_.data().string())));
    }
  }

  void start() {
    started_ = Clock::now();
    seconds_before_ = counters_.seconds;
    cpu_seconds_before_ = process_cpu_seconds();
    serial_seconds_before_ = pool_.serial_seconds();
    Budget budget{.stop = request_.stop};
    if (request_.seconds) budget.ms = 1000 * (*request_.seconds - now());
    deadline_ = Deadline(budget);

    threads_ = pool_.threads();
    if (!shards_) in_flight_ = games_in_flight();
    if (request_.coordinator != nullptr && !shards_) {
      set_up_self_play(*request_.coordinator, game_, plan_.self_play, request_.device, in_flight_);
      threads_ += request_.coordinator->threads();
    }
    trainer_.scale_to(pool_.threads(), shards_ ? std::nullopt : std::optional(threads_));

    std::filesystem::create_directories(folder_.checkpoint_folder());
    write_file(folder_.config(), settings_.toml(game_.facts().spec, plan_.parent.name));
    if (plan_.first_model) plan_.first_model->save(folder_.parent());
    resumed_ = resumed_games();
    save();
    metrics_.add_changes(plan_.changes);
    if (!plan_.changes.empty()) write_metrics_and_save();
  }

  const Network& learner() const { return *trainer_.playing().get()->network; }

  // With few games to go, many in flight would leave the run with only the shortest.
  InFlight games_in_flight() const {
    InFlight shape = plan_.self_play.in_flight(game_, &learner(), threads_);
    if (request_.network == nullptr || !request_.games) return shape;
    const std::int64_t each_thread = (*request_.games - counters_.games) / threads_;
    shape.games = static_cast<int>(std::clamp<std::int64_t>(each_thread / 8, 1, shape.games));
    return shape;
  }

  // A saved game cannot go on under other openings, rules or players.
  UnlearnedGames resumed_games() {
    const auto changes_games = [](const TrainSettings::Change& change) {
      return change.key == "seed" || change.key.starts_with("seats.") ||
             (change.key.starts_with("play.") && change.key != "play.games_in_flight");
    };
    if (std::ranges::any_of(plan_.changes, changes_games))
      std::filesystem::remove(folder_.unlearned());
    try {
      return UnlearnedGames::load(folder_, game_, counters_.games);
    } catch (const InputError& error) {
      observer_.warning(formatted("{}. It is skipped", error.what()));
      return {};
    }
  }

  void save_unlearned_games() {
    UnlearnedGames games = feed_->take_unlearned();
    // A fixed bot's random stream is not saved, and nor is the cache, which decides which leaves
    // share a batch and so a module's last bits. A lone game then repeats exactly only from its
    // start.
    const bool is_lone_module = request_.network != nullptr && settings_.play.games_in_flight == 1;
    const bool has_fixed_bot = !(settings_.seats.against + settings_.seats.partner).empty();
    if (is_lone_module || (has_fixed_bot && in_flight_.games == 1)) {
      for (UnfinishedGame& game : games.unfinished) game.progress.clear();
    }
    games.save(folder_, game_.facts().signature, counters_.games);
  }

  void start_threads() {
    if (shards_) return pool_.start();
    constexpr int most_steps_behind = 4;
    const auto most_waiting = static_cast<std::int64_t>(
        1 + most_steps_behind * trainer_.batch_size() / settings_.replay.reuse);
    feed_.emplace(
        game_, plan_.self_play, trainer_.playing(), pool_,
        GameFeed::Options{counters_.games, in_flight_, most_waiting, request_.coordinator},
        std::move(resumed_));
    pool_.start([this](int helper) { return feed_->work(helper); });
  }

  void learn() {
    try {
      make_steps();  // some may be left from the last stop
      while (!is_over()) {
        shards_ ? take_stored_game() : take_played_game();
        make_steps();
        see_to_what_is_due();
      }
    } catch (const Interrupted&) {
      return;  // the run saves as it stands
    }
  }

  void stop_threads() {
    if (feed_) feed_->stop();
    ladder_.cut_short();
    pool_.stop();
  }

  void finish() {
    counters_.seconds = now();
    report_ladder();
    writer_.finish();
    if (feed_) save_unlearned_games();
    // The last round judges the network that the run ends with.
    if (!is_stopped() && ladder_.can_play(counters_)) {
      trainer_.require_sound();
      ladder_.play_last(counters_, trainer_.deferred_model());
      report_ladder();
    }
    write_metrics_and_save();
  }

  void take_played_game() {
    // A checkpoint changes the rivals, so a run that has them does not play ahead to the next step.
    const bool plays_ahead = settings_.seats.past_share == 0;
    auto played = feed_->next(plays_ahead ? trainer_.samples_before_next_step() : 0, deadline_);
    if (!played) return;
    metrics_.add_play(played->effort, counters_.games - played->weights_games);
    played->data.record.number = counters_.games;
    const auto game = trainer_.prepare(feed_->share(std::move(played->data)));
    trainer_.note_fresh(game, metrics_);
    take(*game, game);
    require_games_to_end(game->record);
  }

  // Games that only ever hit the cap teach nothing but that every position is drawn.
  void require_games_to_end(const GameRecord& record) {
    constexpr int most_capped = 64;
    const bool capped = game_.facts().has_move_cap && record.ending == Ending::draw;
    ++(capped ? games_capped_ : games_ended_);
    if (games_ended_ > 0 || games_capped_ < most_capped) return;
    refuse("the run has stopped, since {}", why_no_game_ends());
  }

  std::string why_no_game_ends() const {
    const bool is_bare = learner().traits.inputs == Query::Inputs::dense;
    return formatted(
        "all its {} games hit the cap on moves or stood still, and there is nothing to learn from "
        "those. {}",
        games_capped_,
        is_bare ? "An untrained network does not find the way to the end: wrap it, as "
                  "outback.HeadStart(network), and name another folder"
                : "Raise max-turns");
  }

  void take_stored_game() {
    const std::int64_t number = counters_.games - plan_.source.first_game;
    const auto stored = stored_game(number);
    // Stored games come round again, so only those that are never trained on stay fresh.
    if (is_held_out(stored) || (settings_.replay.held_out == 0 && number < shards_->games()))
      trainer_.note_fresh(stored.data, metrics_);
    take(*stored.data, trainable_part(stored));
  }

  ShardCycle::StoredGame stored_game(std::int64_t number) {
    auto [data, digest] = shards_->game(number, pool_);
    return {trainer_.prepare(std::move(data)), digest};
  }

  // By its moves, so that a game's copies are held out with it.
  bool is_held_out(const ShardCycle::StoredGame& game) const {
    return Rng(game.digest).uniform() < settings_.replay.held_out;
  }

  std::shared_ptr<const GameData> trainable_part(const ShardCycle::StoredGame& game) const {
    return is_held_out(game) ? std::make_shared<GameData>() : game.data;
  }

  void take(const GameData& game, std::shared_ptr<const GameData> trainable) {
    sims_ += game.sims;
    metrics_.add_game(game);
    trainer_.add(std::move(trainable), counters_);
    if (counters_.games % settings_.storage.checkpoint_games != 0) return;
    trainer_.require_sound();
    writer_.write_checkpoint(trainer_.deferred_model(), now());
    if (settings_.seats.past_share > 0) trainer_.remember(trainer_.deferred_model()());
  }

  void make_steps() {
    const auto began = Clock::now();
    trainer_.catch_up(counters_, metrics_, deadline_);
    learning_seconds_ += seconds_since(began);
  }

  void see_to_what_is_due() {
    counters_.seconds = now();
    observer_.progress(share_done(), [this] { return pace_text(); });
    if (is_over()) return;
    if (ladder_.is_due(counters_) && !is_nearly_over()) {
      trainer_.require_sound();
      ladder_.start(counters_, trainer_.deferred_model());
    }
    report_ladder();
    if (writer_.poll() && counters_.seconds >= next_save()) write_metrics_and_save();
    if (counters_.seconds >= metrics_.last_line_seconds() + settings_.storage.metrics_seconds)
      write_metrics();
  }

  std::string pace_text() const {
    const double sims_per_second =
        static_cast<double>(sims_) / (counters_.seconds - seconds_before_);
    std::string pace =
        formatted("{} games, {} sims/s", abbreviated(static_cast<double>(counters_.games)),
                  abbreviated(sims_per_second));
    const Measures& losses = trainer_.last_step();
    for (const auto& [name, loss] : losses.own_losses)
      pace += formatted(", {} {:.3g}", printable(name), loss);
    if (losses.value_loss + losses.policy_loss == 0) return pace;  // no step yet, or another loss
    return formatted("{}, loss {:.3f} value {:.2f} policy", pace, losses.value_loss,
                     losses.policy_loss);
  }

  // Sooner while the run is young, so that there is soon a model to try.
  double next_save() const {
    return last_save_ + std::min(settings_.storage.save_seconds, std::max(2.0, last_save_));
  }

  // A round now would use up the time of the last one, which matters more.
  bool is_nearly_over() const {
    return counters_.seconds * (1 / share_done() - 1) < settings_.ladder.seconds / 2;
  }

  void report_ladder() {
    counters_.ladder_seconds += ladder_.take_seconds();
    auto report = ladder_.take_report();
    if (!report) return;
    for (const std::string& warning : report->warnings) observer_.warning(warning);
    if (!report->round) return;
    std::vector<std::string> scores;
    for (const Rung& rung : report->round->rungs) {
      const Estimate score{.score = rung.score, .score_error = rung.score_error};
      scores.push_back(formatted("{} against {}", score_text(score), printable(rung.opponent)));
    }
    if (!scores.empty()) observer_.notice("ladder: " + join(scores, ", "));
    if (!report->round->warning.empty()) observer_.warning(printable(report->round->warning));
    metrics_.add_ladder(std::move(*report->round));
    write_metrics();
  }

  void write_metrics() {
    trainer_.measure_fresh(metrics_);
    // With a large network that takes seconds, which a stop should not wait for.
    const auto probe = is_stopped() ? std::nullopt : trainer_.probe(2048);
    Metrics::Usage usage{threads_,
                         trainer_.batch_size(),
                         shards_ ? 0 : in_flight_.games,
                         process_cpu_seconds() - cpu_seconds_before_,
                         pool_.serial_seconds() - serial_seconds_before_,
                         learning_seconds_ + pool_.helped_seconds()};
    if (const RemotePlay* remote = feed_ ? feed_->remote() : nullptr) {
      usage.cpu_seconds += remote->play_seconds();
      usage.serial_seconds += remote->exchange_seconds();
    }
    counters_.seconds = now();
    observer_.metrics(metrics_.write_line(counters_, probe, usage));
  }

  void write_metrics_and_save() {
    if (metrics_.has_news(counters_)) write_metrics();
    counters_.seconds = now();
    save();
  }

  // The window is saved as shards, which later saves need not write again.
  void save() {
    trainer_.require_sound();
    const auto& window = trainer_.window().games();
    const auto unsaved =
        shards_ ? window.end()
                : std::ranges::lower_bound(window, games_saved_, {}, &ReplayWindow::Entry::number);
    writer_.save({unsaved, window.end()},
                 {.signature = game_.facts().signature,
                  .settings = settings_.toml(game_.facts().spec),
                  .counters = counters_,
                  .progress = trainer_.progress(),
                  .window_first_game = window.empty() ? counters_.games : window.front().number,
                  .source = plan_.source,
                  .ladder = ladder_.history(),
                  .parent = plan_.parent,
                  .learner = trainer_.state(),
                  .inputs = plan_.inputs},
                 trainer_.deferred_model());
    games_saved_ = counters_.games;
    last_save_ = counters_.seconds;
  }

  void explain_result() {
    if (games_capped_ > 0 && games_ended_ == 0) observer_.warning(why_no_game_ends());
    if (feed_ && counters_.games == 0) {
      observer_.warning(
          "no game has ended yet. Those in flight are saved, and the same run goes on with them");
    } else if (counters_.games > 0 && counters_.steps == 0) {
      const auto& replay = settings_.replay;
      observer_.warning(formatted(
          "nothing has been learned yet: there are {} samples, and the first step comes after "
          "about {:.0f}",
          counters_.samples, replay.first_samples + trainer_.batch_size() / replay.reuse));
    } else if (const int first = settings_.optimiser.publish_steps;
               counters_.steps > 0 && trainer_.progress().unscaled_steps < first) {
      observer_.warning(formatted("the network has not changed yet: that takes {} steps", first));
    }
    if (const int first = settings_.storage.checkpoint_games;
        settings_.seats.past_share > 0 && !shards_ && counters_.games <= first) {
      observer_.warning(
          formatted("seats.past_share has had no effect: the first checkpoint comes at "
                    "storage.checkpoint_games = {}",
                    first));
    }
    if (find_model(folder_.root) == folder_.latest()) return;
    observer_.notice(
        "the ladder found the latest network significantly weaker, so net:path=DIR plays the best "
        "one. For the latest, add checkpoint=latest");
  }

  const AnyGame& game_;
  TrainRequest request_;
  Observer& observer_;
  Warn warn_ = [this](const std::string& text) { observer_.warning(text); };
  RunFolder folder_;
  TrainPlan plan_;
  const TrainSettings& settings_;
  WorkerPool pool_;
  LadderSchedule ladder_;
  Trainer trainer_;
  RunWriter writer_;
  Counters counters_;
  Metrics metrics_;
  // Games come from one or the other.
  std::optional<ShardCycle> shards_;
  std::optional<GameFeed> feed_;

  int threads_ = 1;  // on all ranks
  InFlight in_flight_;
  UnlearnedGames resumed_;
  Deadline deadline_;
  double last_save_ = 0;
  std::int64_t games_saved_ = 0;

  // When this process took up the run, and since.
  Clock::time_point started_;
  double seconds_before_ = 0;
  double cpu_seconds_before_ = 0;
  double serial_seconds_before_ = 0;
  double learning_seconds_ = 0;
  std::int64_t sims_ = 0;
  std::int64_t games_capped_ = 0;
  std::int64_t games_ended_ = 0;
};

}  // namespace

Counters train(const AnyGame& game, const TrainRequest& request, Observer& observer) {
  // A mistake should not leave a folder behind.
  if (!std::filesystem::exists(request.folder)) check_training(game, request);
  const FolderLock lock(request.folder);
  TrainingRun run(game, request, observer);
  try {
    return run.run();
  } catch (const InputError&) {
    throw;
  } catch (const Forfeit& forfeit) {
    throw std::runtime_error(formatted(
        "a fixed bot forfeited a game: {}. The run has stopped, and resumes from its last save",
        printable(forfeit.what())));
  } catch (const Divergence& error) {
    throw Divergence(
        formatted("{}. The run has stopped, and resumes from its last save", error.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        formatted("{}. The run has stopped, and resumes from its last save", error.what()));
  }
}

Report training_report(const TrainRequest& request, const Counters& totals) {
  const std::string model = find_model(request.folder).string();
  return {json_text({{"games", totals.games},
                     {"samples", totals.samples},
                     {"seconds", figure(totals.seconds)},
                     {"model", model}}),
          formatted("{} games and {} samples in {}. The model is {}", with_commas(totals.games),
                    with_commas(totals.samples), duration_text(totals.seconds), printable(model))};
}

}  // namespace outback

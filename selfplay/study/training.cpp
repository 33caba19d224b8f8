#include "outback/selfplay/study/training.hpp"

#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <set>

#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {
namespace {

namespace fs = std::filesystem;

// Each run has one thread, so that all are trained alike on any machine, and repeat exactly. Under
// mpirun, each in turn has all the ranks.
class StudyTraining {
 public:
  StudyTraining(const AnyGame& game, const StudyPlan& plan, Observer& observer)
      : game_(game), plan_(plan), observer_(observer) {
    for (const StudyPlan::Run& run : plan.runs) {
      if (!has_reached(run, study_stages.size() - 1)) left_.push_back(&run);
    }
    done_.resize(left_.size());
  }

  void run() {
    const TrainRequest& shared = plan_.runs[0].request;
    const auto at_once =
        shared.coordinator != nullptr ? 1 : std::min<int>(shared.threads, std::ssize(left_));
    std::vector<std::future<void>> workers;
    for (int i = 0; i < at_once; ++i) {
      const int threads = shared.coordinator != nullptr ? shared.threads : 1;
      workers.push_back(std::async(std::launch::async, [this, threads] { work(threads); }));
    }
    for (auto& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        if (Deadline({.stop = shared.stop}).passed()) stopped_ = true;
      }
    }
    for (auto& worker : workers) worker.get();
    if (Deadline({.stop = shared.stop}).passed()) throw Interrupted();
  }

 private:
  struct RunObserver final : Observer {
    RunObserver(StudyTraining& training, std::size_t run, double stage)
        : study(training), index(run), share(stage) {}

    void progress(double done, const std::function<std::string()>& /*describe*/) override {
      started = true;
      study.report(index, share * std::min(done, 1.0));
    }
    void warning(const std::string& text) override {
      // An early stage may well end before anything has been learned.
      if (share == 1 || !started) study.warn(index, text);
    }

    StudyTraining& study;
    std::size_t index;
    double share;
    bool started = false;
  };

  static bool has_reached(const StudyPlan::Run& run, std::size_t stage) {
    while (stage < study_stages.size() && !fs::exists(run.stage_model(stage))) ++stage;
    return stage < study_stages.size();
  }

  void work(int threads) {
    for (std::size_t index = next_++; index < left_.size() && !stopped_; index = next_++) {
      const std::string context = "the run " + quote(left_[index]->label());
      try {
        train_stages(index, threads);
      } catch (const Interrupted&) {
        return;
      } catch (const InputError& error) {
        stopped_ = true;
        refuse("{}: {}", context, error.what());
      } catch (const Divergence& error) {
        stopped_ = true;
        throw std::runtime_error(
            formatted("{}: {}. A study's settings cannot change, though: leave out that arm, or "
                      "name another folder",
                      context, error.what()));
      } catch (const std::runtime_error& error) {
        stopped_ = true;
        throw std::runtime_error(formatted("{}: {}", context, error.what()));
      }
    }
  }

  void train_stages(std::size_t index, int threads) {
    const StudyPlan::Run& run = *left_[index];
    const RunFolder folder{run.request.folder};
    for (std::size_t stage = 0; stage < study_stages.size(); ++stage) {
      // One that is missing before a later one cannot be made again, which the rating will say.
      if (has_reached(run, stage)) continue;
      const double share = study_stages[stage];
      TrainRequest request = run.request;
      if (request.games)
        request.games = static_cast<std::int64_t>(share * static_cast<double>(*request.games));
      if (request.seconds) *request.seconds *= share;
      if (fs::exists(folder.state())) request.from.reset();
      request.threads = threads;
      request.stop = &stopped_;
      RunObserver observer(*this, index, share);
      const Counters totals = train(game_, request, observer);
      if (Deadline({.stop = &stopped_}).passed()) throw Interrupted();
      Model model = Model::load(folder.latest(), game_.facts().signature);
      model.seconds = totals.seconds;
      model.save(run.stage_model(stage));
    }
    report(index, 1);
  }

  void report(std::size_t index, double done) {
    const std::scoped_lock lock(mutex_);
    // Every game of every run comes here.
    if (done < 1 && done < done_[index] + 0.01) return;
    done_[index] = done;
    const auto finished = plan_.runs.size() - left_.size() + std::ranges::count(done_, 1.0);
    observer_.progress(
        std::reduce(done_.begin(), done_.end()) / static_cast<double>(done_.size()),
        [&] { return formatted("{} of {} runs trained", finished, plan_.runs.size()); });
  }

  void warn(std::size_t index, const std::string& text) {
    const std::scoped_lock lock(mutex_);
    if (warned_.insert(left_[index]->arm).second)
      observer_.warning(left_[index]->label() + ": " + text);
  }

  const AnyGame& game_;
  const StudyPlan& plan_;
  Observer& observer_;
  std::vector<const StudyPlan::Run*> left_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::vector<double> done_;  // for each of those left
  std::set<const Arm*> warned_;
};

}  // namespace

void train_study(const AnyGame& game, const StudyPlan& plan, Observer& observer) {
  StudyTraining(game, plan, observer).run();
}

}  // namespace outback

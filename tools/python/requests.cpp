// Matches, tournaments, runs and studies. The package has checked each argument's type and range.

#include "outback/selfplay/arena/requests.hpp"

#include "outback/engine/base/machine.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/arena/luck.hpp"
#include "outback/selfplay/study/study.hpp"
#include "outback/selfplay/training/self_play/dataset.hpp"
#include "outback/tools/cli/progress.hpp"
#include "outback/tools/python/module_network.hpp"
#include "outback/tools/python/players.hpp"

namespace outback::python {
namespace {

// Leaves the field as it is for None.
template <class T>
void read(const nb::dict& given, const char* name, T& field) {
  if (const nb::object value = given[name]; !value.is_none()) field = nb::cast<T>(value);
}

// One request from Python, and all that it needs while it runs.
class Hosted final : public cli::Console {
 public:
  Hosted(const Rules& rules, nb::dict given) : rules_(rules), given_(std::move(given)) {
    bots_.threads = available_threads();
    read(given_, "threads", bots_.threads);
    bots_.host_bots = host_bots(rules, nb::cast<PythonBots>(given_["hosted"]), call_);
  }

  std::string match() {
    MatchRequest request{contest(), nb::cast<std::string>(given_["a"]),
                         nb::cast<std::string>(given_["b"])};
    if (const auto elos = nb::cast<std::optional<std::pair<double, double>>>(given_["sprt"]))
      request.sprt = Sprt{elos->first, elos->second};
    return run([&] { return play_match(*rules_.any, request, call_.stop, *this).json; });
  }

  std::string tournament() {
    TournamentRequest request{contest()};
    read(given_, "bots", request.bots);
    read(given_, "anchor", request.anchor);
    read(given_, "gauntlet", request.gauntlet);
    read(given_, "csv", request.csv);
    return run([&] { return play_tournament(*rules_.any, request, call_.stop, *this).json; });
  }

  std::string train() {
    TrainRequest request = training();
    read(given_, "device", request.device);
    full_device_name(request.device);
    const nb::object learner = given_["learner"];
    const auto network = learner.is_none() ? nullptr : own_network_from(rules_, learner, call_);
    request.network = network.get();
    on_metrics_ = given_["on_metrics"];
    return run(
        [&] { return training_report(request, outback::train(*rules_.any, request, *this)).json; });
  }

  std::string study() {
    StudyRequest request{
        .training = training(),
        .scoring = scoring_for(*rules_.any, nb::cast<bool>(given_["correct_luck"]))};
    read(given_, "vary", request.varied);
    read(given_, "seeds", request.seeds);
    read(given_, "bot", request.bot);
    read(given_, "rating_games", request.rating_games);
    read(given_, "versus", request.versus);
    std::vector<std::unique_ptr<OwnNetwork>> networks;
    for (const auto [name, maker] : nb::dict(given_["networks"])) {
      networks.push_back(own_network_from(rules_, nb::borrow(maker), call_));
      request.networks.emplace_back(nb::cast<std::string>(name), networks.back().get());
    }
    BotFactory factory(*rules_.any, bots_);
    return run([&] { return json_text(run_study(request, factory, call_.stop, *this).json()); });
  }

  std::string selfplay() {
    const TrainRequest like = training();
    const DatasetRequest request{
        .folder = like.folder,
        .games = like.games.value_or(0),
        .partners = BotFactory(*rules_.any, bots_).partners(nb::cast<std::string>(given_["bot"])),
        .opening = nb::cast<std::string>(given_["opening"]),
        .config = like.config,
        .assignments = like.assignments,
        .threads = like.threads,
        .stop = like.stop};
    return run(
        [&] { return json_text({{"games", write_dataset(*rules_.any, request, *this).games}}); });
  }

  void notice(const std::string& text) override { Console::notice(reworded(text)); }
  void warning(const std::string& text) override { Console::warning(reworded(text)); }
  void metrics(const std::string& line) override {
    try {
      if (on_metrics_ && !call_.has_failed()) call_.call_back([&] { on_metrics_(line); });
    } catch (const Interrupted&) {
      return;  // the run sees its stop, and saves
    }
  }

 private:
  ContestRequest contest() const {
    ContestRequest request{.bots = bots_};
    read(given_, "games", request.games);
    read(given_, "seed", request.seed);
    read(given_, "opening", request.opening);
    read(given_, "correct_luck", request.correct_luck);
    read(given_, "out", request.folder);
    return request;
  }

  TrainRequest training() const {
    TrainRequest request{.folder = nb::cast<std::string>(given_["out"]),
                         .threads = bots_.threads,
                         .stop = &call_.stop,
                         .host_bots = bots_.host_bots};
    if (const auto time = nb::cast<std::optional<std::string>>(given_["time"]))
      request.seconds = parse_duration("time", *time);
    read(given_, "games", request.games);
    read(given_, "config", request.config);
    read(given_, "settings", request.assignments);
    read(given_, "parent", request.from);
    read(given_, "data", request.data);
    return request;
  }

  std::string reworded(const std::string& text) {
    return call_.call_back([&] { return nb::cast<std::string>(given_["reword"](text)); });
  }

  std::string run(const std::function<std::string()>& work) {
    std::string result;
    call_.run([&] { result = work(); });
    return result;
  }

  const Rules& rules_;
  nb::dict given_;
  nb::object on_metrics_;
  Call call_;
  BotOptions bots_;
};

}  // namespace

void bind_requests(nb::module_& module) {
  for (const auto& [name, method] : {std::pair("match", &Hosted::match),
                                     {"tournament", &Hosted::tournament},
                                     {"train", &Hosted::train},
                                     {"selfplay", &Hosted::selfplay},
                                     {"study", &Hosted::study}}) {
    module.def(name, [work = method](const Rules& rules, nb::dict given) {
      return (Hosted(rules, std::move(given)).*work)();
    });
  }
  module.attr("most_games") = most_games;
  module.attr("most_runs") = StudyPlan::most_runs;
  module.attr("most_rating_games") = StudyRequest::most_rating_games;
  module.attr("largest_elo") = Sprt::largest_elo;
}

}  // namespace outback::python

#include "outback/selfplay/study/plan.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/nn/backends/untrained.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/selfplay/training/plan.hpp"

namespace outback {
namespace {

struct VariedSetting {
  std::string key;
  std::vector<std::string> values;  // as TOML
};

// At commas, but for those in quotes or brackets.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  char open_quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ',' && open_quote == 0 && depth == 0) {
      values.emplace_back();
      continue;
    }
    const bool opens = c == '"' || (c == '\'' && (depth > 0 || trim(values.back()).empty()));
    values.back() += c;
    if (open_quote == '"' && c == '\\' && i + 1 < text.size()) values.back() += text[++i];
    if (open_quote == 0 ? opens : c == open_quote) open_quote = open_quote == 0 ? c : '\0';
    if (open_quote == 0 && (c == '[' || c == ']')) depth += c == '[' ? 1 : -1;
  }
  return values;
}

VariedSetting read_varied(std::string_view text, TrainSettings settings) {
  const auto equals = text.find('=');
  if (equals == std::string_view::npos) refuse("write key=A,B, as in search.sims=16,32");
  VariedSetting varied{lowercase(trim(text.substr(0, equals))), {}};
  if (varied.key == "seed") refuse("every arm is trained from several seeds: use --seeds");
  auto values = split_values(text.substr(equals + 1));
  // The values may be written as one list, unless that is itself a value.
  if (const std::string only(trim(values[0]));
      values.size() == 1 && only.starts_with('[') && only.ends_with(']')) {
    auto inner = split_values(only.substr(1, only.size() - 2));
    if (!settings.text_of(varied.key).starts_with('[') || trim(inner[0]).starts_with('['))
      values = inner;
  }
  for (const std::string& value : values) {
    if (varied.values.size() == StudyPlan::most_runs)
      refuse("it has over {} values", StudyPlan::most_runs);
    settings.set(varied.key + "=" + value);
    const std::string read = settings.text_of(varied.key);
    if (std::ranges::count(varied.values, read) > 0) refuse("it lists {} twice", printable(read));
    varied.values.push_back(read);
  }
  if (varied.key.starts_with("ladder.")) refuse("a study's runs have no ladder");
  return varied;
}

// The first key changes slowest.
std::vector<Arm> every_combination(const StudyRequest& request, const TrainSettings& shared) {
  std::vector<Arm> arms;
  arms.reserve(request.networks.size());
  for (const auto& [name, network] : request.networks)
    arms.push_back({{{"network", json_text(Json(name))}}, shared, {}, network});
  if (arms.empty()) arms.push_back({{}, shared});
  if (arms.size() * request.seeds > StudyPlan::most_runs)
    refuse("{} networks of {} seeds each are more than a study's {} runs", arms.size(),
           request.seeds, StudyPlan::most_runs);
  for (const std::string& text : request.varied) {
    in_context("--vary " + quote(text), [&] {
      const VariedSetting varied = read_varied(text, shared);
      if (std::ranges::count(arms[0].varied, varied.key,
                             &std::pair<std::string, std::string>::first) > 0)
        refuse("that key is varied twice: list all its values at once");
      const std::size_t count = arms.size() * varied.values.size();
      if (count * request.seeds > StudyPlan::most_runs) {
        refuse("that makes {} arms of {} seeds each, and a study has at most {} runs", count,
               request.seeds, StudyPlan::most_runs);
      }
      for (const Arm& arm : std::exchange(arms, {})) {
        for (const std::string& value : varied.values) {
          arms.push_back(arm);
          arms.back().varied.emplace_back(varied.key, value);
          arms.back().settings.set(varied.key + "=" + value);
        }
      }
    });
  }
  return arms;
}

void require_an_end_in_sight(const StudyRequest& request, std::span<const Arm> arms) {
  constexpr double most_days = 30;
  const TrainRequest& training = request.training;
  if (training.seconds.has_value() == training.games.has_value())
    refuse("say how long each run trains, with either --games or --time, as in --games 10000");
  if (training.games && *training.games < 8)
    refuse("--games must be at least 8, since runs are rated after an eighth");
  double seconds = 0;
  for (const Arm& arm : arms) {
    // A short game, at a million simulations a second. Few are quicker.
    const double seconds_each_game = 2e-5 * (training.data ? 1 : 1 + arm.settings.search.sims);
    seconds +=
        request.seeds * (training.games ? static_cast<double>(*training.games) * seconds_each_game
                                        : *training.seconds);
  }
  const auto runs = static_cast<int>(arms.size()) * request.seeds;
  constexpr int most_cores_for_one_learner = 256;
  const int at_once =
      training.games
          ? (training.coordinator != nullptr ? most_cores_for_one_learner : training.threads)
          : (training.coordinator != nullptr ? 1 : std::min(runs, training.threads));
  if (const double days = seconds / at_once / 86400; days > most_days)
    refuse("its {} runs would take {:.0f} days or more, and the most is {}", runs, days, most_days);
}

std::string rating_bot(const AnyGame& game, const StudyRequest& request,
                       const TrainSettings& shared) {
  const std::string text = request.bot.value_or(formatted("net:sims={}", shared.ladder.sims));
  return in_context("--bot " + quote(text), [&] {
    const Spec spec(text);
    if (spec.name() != "net" || spec.find("name"))
      refuse("it must be a net with no path or name, as in net:ms=2");
    const Model any = untrained_model(game.facts().signature, Shape(), 0);
    if (parse_bot(game, text, make_network(any)).search.threads > 1)
      refuse("it takes no threads, since the games themselves fill them");
    return spec.text();
  });
}

// By what differs from the shared settings.
std::string folder_name(const Arm& arm, const TrainSettings& shared) {
  std::vector<std::string> differences;
  if (arm.network != nullptr) differences.push_back(Json::parse(arm.varied[0].second));
  for (const auto& change : arm.settings.changes_since(shared))
    differences.push_back(change.key + "=" + change.after);
  return differences.empty() ? "base" : safe_file_name(join(differences, ","));
}

}  // namespace

std::string safe_file_name(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string name(text.substr(0, longest));
  const auto is_plain = [](unsigned char c) {
    return std::islower(c) != 0 || std::isdigit(c) != 0 ||
           std::string_view("._=-").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, std::not_fn(is_plain), '_');
  return name == text ? name : formatted("{}-{:08x}", name, hash_text(text) >> 32);
}

std::string Arm::label() const {
  std::vector<std::string> parts;
  parts.reserve(varied.size());
  for (const auto& [key, value] : varied) parts.push_back(formatted("{}={}", key, value));
  return parts.empty() ? "base" : join(parts, " ");
}

std::string StudyPlan::Run::label() const { return request.folder.filename().string(); }

std::filesystem::path StudyPlan::Run::stage_model(std::size_t stage) const {
  return RunFolder{request.folder}.checkpoint_folder() /
         formatted("stage-{}.safetensors", stage + 1);
}

Model StudyPlan::Run::load_stage(std::size_t stage, const AnyGame& game) const {
  try {
    return Model::load(stage_model(stage), game.facts().signature);
  } catch (const InputError& error) {
    refuse("{}. Delete the folder {}, and that run will be trained again", error.what(),
           quote(request.folder.string()));
  }
}

StudyPlan::StudyPlan(const AnyGame& game, const StudyRequest& request) {
  TrainRequest training = request.training;
  const StudyFolder folder{std::exchange(training.folder, {})};
  if (!request.networks.empty()) training.network = request.networks[0].second;
  const TrainPlan common = TrainPlan::make(game, training);
  shared = common.self_play.settings;
  shared_inputs = common.inputs;
  data = common.source.data;
  arms = every_combination(request, shared);
  require_an_end_in_sight(request, arms);
  bot = rating_bot(game, request, shared);

  // The study rates its runs better than their ladders would.
  training.assignments.emplace_back("ladder.share=0");
  std::vector<std::pair<std::string, TrainRequest>> by_arm;  // with a name for its folders
  for (Arm& arm : arms) {
    TrainRequest& own = by_arm.emplace_back(folder_name(arm, shared), training).second;
    own.network = arm.network;
    for (const auto& [key, value] : std::span(arm.varied).subspan(arm.network != nullptr ? 1 : 0))
      own.assignments.push_back(formatted("{}={}", key, value));
    // A batch that followed the threads would differ between machines.
    if (arm.settings.optimiser.batch_scale == 0)
      own.assignments.emplace_back("optimiser.batch_scale=1");
    const TrainPlan plan =
        in_context("the arm " + quote(arm.label()), [&] { return check_training(game, own); });
    arm.settings = plan.self_play.settings;
    arm.inputs = plan.inputs;
  }
  folder.require_terms(game, request.training, *this);

  StoredRuns stored(game, folder, shared);
  for (std::int64_t seed = shared.seed; seed < shared.seed + request.seeds; ++seed) {
    for (std::size_t i = 0; i < arms.size(); ++i) {
      Run& run = runs.emplace_back(Run{&arms[i], seed, by_arm[i].second});
      run.request.assignments.push_back(formatted("seed={}", seed));
      run.request.folder = stored.folder_for(arms[i], seed, by_arm[i].first);
    }
  }
}

}  // namespace outback

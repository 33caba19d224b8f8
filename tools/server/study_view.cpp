// A study: what its last command found, and what is still to come. Its runs and its games are
// folders of their own.

#include <algorithm>
#include <set>

#include "outback/engine/base/files.hpp"
#include "outback/selfplay/arena/match_report.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/tools/server/folder_view.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

namespace fs = std::filesystem;

// In order, and without links. None if it has gone.
std::vector<fs::path> folders_inside(const fs::path& parent) {
  std::vector<fs::path> folders;
  std::error_code gone;
  if (fs::is_symlink(parent, gone)) return folders;
  for (const auto& entry : fs::directory_iterator(parent, gone)) {
    if (!entry.is_symlink(gone) && entry.is_directory(gone)) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

// The share of its training that a run is known to have had.
double share_trained(const fs::path& folder) {
  StudyPlan::Run run{};
  run.request.folder = folder;
  double share = 0;
  for (std::size_t stage = 0; stage < study_stages.size(); ++stage) {
    if (fs::exists(run.stage_model(stage))) share = study_stages[stage];
  }
  return share;
}

// By their folders' own names, since the study's may have moved.
std::set<fs::path> rated_runs(const Json& arms) {
  std::set<fs::path> names;
  for (const Json& arm : arms) {
    if (!arm.contains("runs")) continue;
    for (const Json& run : arm["runs"]) {
      if (run.contains("folder") && run["folder"].is_string())
        names.insert(fs::path(run["folder"].get<std::string>()).filename());
    }
  }
  return names;
}

// Each score against a fixed bot gets the terminal's words.
void add_score_texts(Json& arms) {
  const auto number = [](const Json& object, const char* key) {
    const bool known = object.contains(key) && object[key].is_number();
    return known ? std::optional(object[key].get<double>()) : std::nullopt;
  };
  for (Json& arm : arms) {
    if (!arm.contains("versus")) continue;
    for (Json& met : arm["versus"]) {
      if (!met.is_object()) continue;
      const Estimate score{.score = number(met, "score"),
                           .score_error = number(met, "score_error")};
      met["text"] = score_text(score);
    }
  }
}

class StudyView final : public FolderView {
 public:
  using FolderView::FolderView;

  std::string_view kind() const override { return "study"; }

  std::optional<double> age() const override {
    auto least = age_of(root());
    const auto consider = [&](const fs::path& path) {
      if (const auto own = age_of(path); own && own < least) least = own;
    };
    for (const fs::path& run : folders_inside(files().runs())) consider(RunFolder{run}.metrics());
    for (const fs::path& games : folders_inside(files().ratings()))
      consider(games / RecordReader::file_name);
    return least;
  }

  Json summary() override {
    Json found = results();
    found["pending"] = pending(found["arms"]);
    return found;
  }

  std::vector<std::int64_t> games(const Filter& /*filter*/) override { return {}; }
  std::vector<std::int64_t> sample(std::size_t /*count*/) override { return {}; }
  GameRecord record(std::int64_t /*number*/) override {
    throw Refusal(Refusal::not_found, "a study's games are in its ratings folder");
  }

 private:
  StudyFolder files() const { return {root()}; }

  Json results() const {
    constexpr std::uintmax_t largest = 16 << 20;
    if (!fs::exists(files().results())) return {{"arms", Json::array()}};
    Json found;
    in_context("its results.json is damaged, and repeating its command will write that again", [&] {
      found = StudyFolder::bounds.parse_object(read_text_file(inside(files().results()), largest),
                                               "it");
      if (!found["arms"].is_array()) refuse("it has no arms");
    });
    if (found["version"] > StudyFolder::version) refuse("it is from a newer Outback: upgrade it");
    add_score_texts(found["arms"]);
    if (fs::exists(files().figure()))
      found["svg"] = read_text_file(inside(files().figure()), largest);
    return found;
  }

  // The runs that have been started or resumed since the results, and are not among those.
  Json pending(const Json& arms) const {
    const std::set<fs::path> listed = rated_runs(arms);
    std::error_code unrated;
    const auto rated = fs::last_write_time(files().results(), unrated);
    Json runs = Json::array();
    for (const fs::path& run : folders_inside(files().runs())) {
      std::error_code missing;
      const auto started = fs::last_write_time(RunFolder{run}.config(), missing);
      if (missing || listed.contains(run.filename()) || (!unrated && started < rated)) continue;
      runs.push_back({{"name", run.filename().string()}, {"trained", share_trained(run)}});
    }
    return runs;
  }
};

}  // namespace

std::unique_ptr<FolderView> open_study(const std::filesystem::path& root) {
  return exists(StudyFolder{root}.terms()) ? std::make_unique<StudyView>(root) : nullptr;
}

}  // namespace outback::server

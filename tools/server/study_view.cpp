// A study: what its last command found. Its runs and its games are folders of their own.

#include "outback/engine/base/files.hpp"
#include "outback/selfplay/study/folder.hpp"
#include "outback/tools/server/folder_view.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

class StudyView final : public FolderView {
 public:
  using FolderView::FolderView;

  std::string_view kind() const override { return "study"; }
  std::optional<double> age() const override { return age_of(root()); }

  Json summary() override {
    constexpr std::uintmax_t largest = 16 << 20;
    const StudyFolder folder{root()};
    if (!std::filesystem::exists(folder.results())) return {{"arms", Json::array()}};
    Json results;
    in_context("its results.json is damaged, and repeating its command will write that again", [&] {
      results =
          StudyFolder::bounds.parse_object(read_text_file(inside(folder.results()), largest), "it");
      if (!results["arms"].is_array()) refuse("it has no arms");
    });
    if (results["version"] > StudyFolder::version) refuse("it is from a newer Outback: upgrade it");
    if (std::filesystem::exists(folder.figure()))
      results["svg"] = read_text_file(inside(folder.figure()), largest);
    return results;
  }

  std::vector<std::int64_t> games(const Filter& /*filter*/) override { return {}; }
  std::vector<std::int64_t> sample(std::size_t /*count*/) override { return {}; }
  GameRecord record(std::int64_t /*number*/) override {
    throw Refusal(Refusal::not_found, "a study's games are in its ratings folder");
  }
};

}  // namespace

std::unique_ptr<FolderView> open_study(const std::filesystem::path& root) {
  return exists(StudyFolder{root}.terms()) ? std::make_unique<StudyView>(root) : nullptr;
}

}  // namespace outback::server

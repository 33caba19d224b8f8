#pragma once

#include <set>

#include "outback/engine/base/bounded_json.hpp"
#include "outback/selfplay/study/plan.hpp"

namespace outback {

// Where a study keeps each thing. docs/formats.md describes the files.
struct StudyFolder {
  static constexpr int version = 1;
  static constexpr JsonBounds bounds{.depth = 16, .keys = 4096};  // of its files

  std::filesystem::path root;

  // What all its runs share, which a later command may not change.
  std::filesystem::path terms() const { return root / "study.json"; }
  std::filesystem::path runs() const { return root / "runs"; }
  std::filesystem::path ratings() const { return root / "ratings"; }
  std::filesystem::path results() const { return root / "results.json"; }
  std::filesystem::path table() const { return root / "results.csv"; }
  std::filesystem::path figure() const { return root / "curves.svg"; }

  // Throws an InputError if the folder holds a study under other terms, or something else.
  void require_terms(const AnyGame& game, const TrainRequest& training,
                     const StudyPlan& plan) const;
  void save_terms(const AnyGame& game, const TrainRequest& training, const StudyPlan& plan) const;
};

// The runs that a study's folder holds. One is reused only if every setting in force is the same,
// and every bot and file that those name.
class StoredRuns {
 public:
  StoredRuns(const AnyGame& game, StudyFolder folder, const TrainSettings& shared);

  // That of a run like this, or else a new one, named after `name`. No folder is given twice.
  std::filesystem::path folder_for(const Arm& arm, std::int64_t seed, const std::string& name);

 private:
  StudyFolder folder_;
  std::map<std::string, Identity> inputs_;  // by the text that names each
  std::map<std::filesystem::path, TrainSettings> unclaimed_;
  std::set<std::filesystem::path> taken_;
};

}  // namespace outback

#include "outback/tools/server/folder_index.hpp"

#include <algorithm>

#include "outback/engine/base/text.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {

namespace fs = std::filesystem;

FolderIndex::FolderIndex(const Options& options) : options_(options) {
  for (const std::string& folder : options_.folders) {
    std::error_code error;
    if (!fs::is_directory(folder, error))
      refuse("{} is not a folder: name a run, a tournament, a study, or a folder of them",
             quote(folder));
  }
  scan();
}

void FolderIndex::visit(const fs::path& path, const fs::path& name, Json study, int depth,
                        int& visited, Entries& found) const {
  if (++visited > most_visited) {
    refuse("there are over {} folders to look through: name fewer, or ones further down",
           most_visited);
  }
  try {
    auto folder = open_tournament(path, options_.games);
    if (!folder) folder = open_run(path, options_.games, options_.warn);
    if (!folder) folder = open_study(path);
    if (folder) {
      const bool holds_others = folder->kind() == "study";
      const std::string id = formatted("{:016x}", hash_text(path.string()));
      const auto known = entries_.find(id);
      const bool same = known != entries_.end() && known->second->folder->kind() == folder->kind();
      // NOLINTBEGIN(performance-move-const-arg): it misreads an aggregate's parentheses
      found[id] =
          same ? known->second : std::make_shared<Entry>(name.string(), study, std::move(folder));
      // NOLINTEND(performance-move-const-arg)
      if (!holds_others) return;
      study = {{"id", id}, {"name", name.string()}};
      depth = deepest - 2;  // its runs and ratings are that far down
    }
    if (depth == deepest) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const fs::path leaf = entry.path().filename();
      if (entry.is_symlink() || !entry.is_directory() || leaf.string().starts_with('.')) continue;
      visit(entry.path(), (name / leaf).lexically_normal(), study, depth + 1, visited, found);
    }
  } catch (const fs::filesystem_error&) {
    return;  // it has gone, or is someone else's
  }
}

void FolderIndex::scan() {
  Entries found;
  int visited = 0;
  for (const std::string& folder : options_.folders) {
    const fs::path name = (fs::path(folder) / "").lexically_normal().parent_path();
    std::error_code gone;
    const fs::path path = fs::canonical(folder, gone);
    if (!gone) visit(path, name.empty() ? "." : name, nullptr, 0, visited, found);
  }
  entries_ = std::move(found);
}

Json FolderIndex::list() {
  const std::scoped_lock lock(mutex_);
  scan();
  std::vector<Json> listed;
  for (const auto& [id, entry] : entries_) {
    listed.push_back({{"id", id},
                      {"name", entry->name},
                      {"kind", entry->folder->kind()},
                      {"age", figure(entry->folder->age())},
                      {"study", entry->study}});
  }
  std::ranges::sort(listed, {}, [](const Json& each) -> const Json& { return each["name"]; });
  return listed;
}

std::shared_ptr<FolderIndex::Entry> FolderIndex::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(id)) scan();
  if (!entries_.contains(id))
    throw Refusal(Refusal::not_found, "there is no such run, tournament or study");
  return entries_[id];
}

std::string FolderIndex::name_of(const std::string& id) { return find(id)->name; }

Json FolderIndex::with(const std::string& id, const std::function<Json(FolderView&)>& action) {
  const auto entry = find(id);
  const std::scoped_lock lock(entry->mutex);
  return action(*entry->folder);
}

}  // namespace outback::server

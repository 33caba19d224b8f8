#include "outback/tools/web/shelf.hpp"

#include <algorithm>

#include "outback/engine/text.hpp"
#include "outback/tools/web/refusal.hpp"

namespace outback::web {

namespace fs = std::filesystem;
using cli::Json;

Shelf::Shelf(std::vector<std::string> given, std::span<const GameEntry> games)
    : given_(std::move(given)), games_(games) {
  for (const std::string& folder : given_) {
    std::error_code error;
    if (!fs::is_directory(folder, error))
      refuse("{} is not a folder: name a run, a tournament, or a folder of them", quote(folder));
  }
  scan();
}

void Shelf::visit(const fs::path& path, const fs::path& name, int depth, int& visited,
                  Entries& found) const {
  if (++visited > most_visited) {
    refuse("there are over {} folders to look through: name fewer, or ones further down",
           most_visited);
  }
  try {
    auto folder = open_tournament(path, games_);
    if (!folder) folder = open_run(path);
    if (folder) {
      const std::string id = formatted("{:016x}", hash_text(path.string()));
      const auto known = entries_.find(id);
      const bool same = known != entries_.end() && known->second->folder->kind() == folder->kind();
      // NOLINTNEXTLINE(performance-move-const-arg): it misreads an aggregate's parentheses
      found[id] = same ? known->second : std::make_shared<Entry>(name.string(), std::move(folder));
      return;
    }
    if (depth == deepest) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const fs::path leaf = entry.path().filename();
      if (entry.is_symlink() || !entry.is_directory() || leaf.string().starts_with('.')) continue;
      visit(entry.path(), (name / leaf).lexically_normal(), depth + 1, visited, found);
    }
  } catch (const fs::filesystem_error&) {
    return;  // it has gone, or is someone else's
  }
}

void Shelf::scan() {
  Entries found;
  int visited = 0;
  for (const std::string& folder : given_) {
    const fs::path name = (fs::path(folder) / "").lexically_normal().parent_path();
    std::error_code gone;
    const fs::path path = fs::canonical(folder, gone);
    if (!gone) visit(path, name.empty() ? "." : name, 0, visited, found);
  }
  entries_ = std::move(found);
}

Json Shelf::list() {
  const std::scoped_lock lock(mutex_);
  scan();
  std::vector<Json> listed;
  for (const auto& [id, entry] : entries_) {
    listed.push_back({{"id", id},
                      {"name", entry->name},
                      {"kind", entry->folder->kind()},
                      {"age", cli::figure(entry->folder->age())}});
  }
  std::ranges::sort(listed, {}, [](const Json& each) -> const Json& { return each["name"]; });
  return listed;
}

Json Shelf::with(const std::string& id, const std::function<Json(Folder&)>& action) {
  std::shared_ptr<Entry> entry;
  {
    const std::scoped_lock lock(mutex_);
    if (!entries_.contains(id)) scan();
    if (!entries_.contains(id))
      throw Refusal(Refusal::not_found, "there is no such run or tournament");
    entry = entries_[id];
  }
  const std::scoped_lock lock(entry->mutex);
  return action(*entry->folder);
}

}  // namespace outback::web

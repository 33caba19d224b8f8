#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "outback/tools/server/folder_view.hpp"
#include "outback/tools/server/options.hpp"

namespace outback::server {

// The runs, tournaments and studies in and under the folders that the command line gave. A request
// names one by its id, which is only ever looked up.
class FolderIndex {
 public:
  static constexpr int deepest = 4;
  static constexpr int most_visited = 20'000;

  // Throws an InputError for a folder that is not there.
  explicit FolderIndex(const Options& options);

  // Looks again, and gives each one's `id`, `name`, `kind` and `age`, and the `study` that it is
  // a part of, if any.
  Json list();
  std::string name_of(const std::string& id);
  // One action at a time for each folder.
  Json with(const std::string& id, const std::function<Json(FolderView&)>& action);

 private:
  struct Entry {
    std::string name;
    Json study;  // its `id` and `name`, or null
    std::unique_ptr<FolderView> folder;
    std::mutex mutex;
  };
  using Entries = std::map<std::string, std::shared_ptr<Entry>>;

  void scan();
  std::shared_ptr<Entry> find(const std::string& id);
  void visit(const std::filesystem::path& path, const std::filesystem::path& name, Json study,
             int depth, int& visited, Entries& found) const;

  const Options& options_;
  std::mutex mutex_;
  Entries entries_;
};

}  // namespace outback::server

#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "outback/tools/web/folder.hpp"

namespace outback::web {

// The runs and tournaments in and under the folders that the command line gave. A request names one
// by its id, which is only ever looked up.
class Shelf {
 public:
  static constexpr int deepest = 4;
  static constexpr int most_visited = 20'000;

  // Throws an InputError for a folder that is not there.
  Shelf(std::vector<std::string> given, std::span<const GameEntry> games);

  // Looks again, and gives each one's `id`, `name`, `kind` and `age`.
  cli::Json list();
  // One action at a time for each folder.
  cli::Json with(const std::string& id, const std::function<cli::Json(Folder&)>& action);

 private:
  struct Entry {
    std::string name;
    std::unique_ptr<Folder> folder;
    std::mutex mutex;
  };
  using Entries = std::map<std::string, std::shared_ptr<Entry>>;

  void scan();
  void visit(const std::filesystem::path& path, const std::filesystem::path& name, int depth,
             int& visited, Entries& found) const;

  std::vector<std::string> given_;
  std::span<const GameEntry> games_;
  std::mutex mutex_;
  Entries entries_;
};

}  // namespace outback::web

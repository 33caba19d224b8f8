#pragma once

#include <filesystem>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/json.hpp"
#include "outback/selfplay/games/any_game.hpp"

namespace outback::server {

// A run, a tournament or a study, which may still be growing. One thread at a time may use it.
class FolderView {
 public:
  // The games of one entrant, or between two. An empty name stands for any.
  struct Filter {
    std::string entrant{};
    std::string opponent{};
  };

  explicit FolderView(std::filesystem::path root) : root_(std::move(root)) {}
  virtual ~FolderView() = default;

  virtual std::string_view kind() const = 0;
  // Seconds since it was last written to.
  virtual std::optional<double> age() const = 0;
  virtual Json summary() = 0;
  // As much of that as a list of many needs.
  virtual Json brief() { return Json::object(); }

  // Their numbers, which count from 1, in the order to list them.
  virtual std::vector<std::int64_t> games(const Filter& filter) = 0;
  // A few that show the whole: at most `count`.
  virtual std::vector<std::int64_t> sample(std::size_t count) = 0;
  virtual GameRecord record(std::int64_t number) = 0;
  virtual std::optional<std::filesystem::path> model() const { return std::nullopt; }

 protected:
  const std::filesystem::path& root() const { return root_; }
  // The same path, unless a link would lead it out of the folder.
  std::filesystem::path inside(const std::filesystem::path& path) const;
  static std::optional<double> age_of(const std::filesystem::path& path);

 private:
  std::filesystem::path root_;
};

// Each gives nothing unless the folder is of its kind.
std::unique_ptr<FolderView> open_run(const std::filesystem::path& root,
                                     std::span<const GameEntry> games, const Warn& warn);
std::unique_ptr<FolderView> open_study(const std::filesystem::path& root);
std::unique_ptr<FolderView> open_tournament(const std::filesystem::path& root,
                                            std::span<const GameEntry> games);

}  // namespace outback::server

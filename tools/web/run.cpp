// A training run, or what `selfplay` wrote: its curves, and the games in its shards.

#include <ranges>

#include "outback/nn/files.hpp"
#include "outback/selfplay/toml_file.hpp"
#include "outback/selfplay/training/run_folder.hpp"
#include "outback/selfplay/training/shard.hpp"
#include "outback/tools/web/curves.hpp"
#include "outback/tools/web/folder.hpp"
#include "outback/tools/web/refusal.hpp"

namespace outback::web {
namespace {

namespace fs = std::filesystem;
using cli::Json;

class Run final : public Folder {
 public:
  using Folder::Folder;

  std::string_view kind() const override { return "run"; }
  std::optional<double> age() const override { return age_of(files().metrics()); }

  // A resume can cut the file short, so it is read whole whenever it has changed.
  Json summary() override {
    if (const Stamp stamp = stamp_of(files().metrics()); stamp != metrics_stamp_) {
      summary_ = read_curves(files().metrics());
      summary_["game"] = game();
      metrics_stamp_ = stamp;
    }
    return summary_;
  }

  // The newest first.
  std::vector<std::int64_t> games(const Filter& /*filter*/) override {
    std::vector<std::int64_t> numbers;
    const auto paths = shards();
    for (const auto& [first, path] : std::views::reverse(paths)) {
      const ShardInfo shard = ShardInfo::read(inside(path));
      if (std::cmp_greater(shard.games, fs::file_size(path)))
        refuse("{} is damaged: it is too small for its games", path.filename().string());
      for (auto number = first + shard.games; number > first; --number) numbers.push_back(number);
    }
    return numbers;
  }

  std::vector<std::int64_t> sample(std::size_t count) override {
    auto numbers = games({});
    numbers.resize(std::min({numbers.size(), count, std::size_t{4}}));
    return numbers;
  }

  GameRecord record(std::int64_t number) override {
    const auto paths = shards();
    if (auto shard = paths.lower_bound(number); shard != paths.begin()) {
      const auto& [first, path] = *--shard;
      if (const Stamp stamp = stamp_of(path); stamp != shard_stamp_) {
        records_ = ShardInfo::read(path).records();
        shard_stamp_ = stamp;
      }
      if (number - first <= std::ssize(records_))
        return GameRecord::from_json(records_[number - 1 - first]);
    }
    throw Refusal(Refusal::not_found, formatted("game {} is not kept", number));
  }

  std::optional<fs::path> model() const override {
    if (!fs::exists(files().latest())) return std::nullopt;
    return inside(find_model(root(), false));
  }

 private:
  using Stamp = std::tuple<fs::path, std::uintmax_t, fs::file_time_type>;

  Stamp stamp_of(const fs::path& path) const {
    std::error_code missing;
    return {inside(path), fs::file_size(path, missing), fs::last_write_time(path, missing)};
  }

  RunFolder files() const { return {root()}; }

  std::map<std::int64_t, fs::path> shards() const {
    return list_shards(fs::exists(files().data()) ? inside(files().data()) : root());
  }

  Json game() const {
    if (fs::exists(files().config())) {
      const std::string text = read_text_file(inside(files().config()), largest_toml_file);
      for (const TomlEntry& entry : in_context("config.toml", [&] { return read_toml(text); })) {
        const auto* spec = std::get_if<std::string>(&entry.value);
        if (entry.key == "game" && spec != nullptr) return *spec;
      }
    }
    const auto paths = shards();
    return paths.empty() ? Json()
                         : Json(ShardInfo::read(inside(paths.begin()->second)).signature.rules);
  }

  std::optional<Stamp> metrics_stamp_;
  Json summary_;
  std::optional<Stamp> shard_stamp_;
  std::vector<std::string> records_;
};

}  // namespace

std::unique_ptr<Folder> open_run(const fs::path& root) {
  const RunFolder run{root};
  const bool found =
      fs::exists(run.metrics()) || fs::exists(run.state()) || !list_shards(root).empty();
  return found ? std::make_unique<Run>(root) : nullptr;
}

}  // namespace outback::web

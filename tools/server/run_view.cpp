// A training run, or what `selfplay` wrote: its curves, and the games in its shards.

#include <ranges>
#include <set>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/toml_file.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/tools/server/curves.hpp"
#include "outback/tools/server/folder_view.hpp"
#include "outback/tools/server/refusal.hpp"

namespace outback::server {
namespace {

namespace fs = std::filesystem;

class RunView final : public FolderView {
 public:
  RunView(const fs::path& root, std::span<const GameEntry> games, Warn warn)
      : FolderView(root), entries_(games), warn_(std::move(warn)) {}

  std::string_view kind() const override { return "run"; }
  std::optional<double> age() const override { return age_of(files().metrics()); }

  Json summary() override {
    catch_up();
    return summary_;
  }

  Json brief() override {
    catch_up();
    Json some;
    for (const char* key : {"game", "latest", "standing", "trend"}) some[key] = summary_[key];
    return some;
  }

  // The newest first.
  std::vector<std::int64_t> games(const Filter& /*filter*/) override {
    std::vector<std::int64_t> numbers;
    const auto paths = shards();
    for (const auto& [first, path] : std::views::reverse(paths)) {
      const auto shard = header(path);
      if (!shard) continue;
      for (auto number = first + shard->games; number > first; --number) numbers.push_back(number);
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
      try {
        if (const Stamp stamp = stamp_of(path); stamp != shard_stamp_) {
          records_ = ShardInfo::read(inside(path)).records();
          shard_stamp_ = stamp;
        }
        if (number - first <= std::ssize(records_)) {
          const std::string& line = records_[number - 1 - first];
          return in_context(quote(path.string()), [&] { return GameRecord::from_json(line); });
        }
      } catch (const InputError& error) {
        leave_out(path, error);
        throw;
      }
    }
    throw Refusal(Refusal::not_found, formatted("game {} is not kept", number));
  }

  std::optional<fs::path> model() const override {
    if (!fs::exists(files().latest())) return std::nullopt;
    return inside(find_model(root()));
  }

 private:
  using Stamp = std::tuple<fs::path, std::uintmax_t, fs::file_time_type>;

  static Stamp stamp_of(const fs::path& path) {
    std::error_code missing;
    return {path, fs::file_size(path, missing), fs::last_write_time(path, missing)};
  }

  RunFolder files() const { return {root()}; }

  std::map<std::int64_t, fs::path> shards() const {
    return list_shards(fs::exists(files().data()) ? inside(files().data()) : root());
  }

  // Nothing for a shard that is known to be bad, or is found to be.
  std::optional<ShardInfo> header(const fs::path& path) {
    const Stamp stamp = stamp_of(path);
    if (bad_shards_.contains(stamp)) return std::nullopt;
    try {
      ShardInfo shard = ShardInfo::read(inside(path));
      if (std::cmp_greater(shard.games, std::get<std::uintmax_t>(stamp)))
        refuse("{} is damaged: it is too small for its games", quote(path.string()));
      return shard;
    } catch (const InputError& error) {
      leave_out(path, error);
      return std::nullopt;
    }
  }

  // Until the file changes. One that has gone is no fault, since a run deletes its old shards.
  void leave_out(const fs::path& path, const InputError& error) {
    std::error_code unknown;
    if (fs::exists(path, unknown) && bad_shards_.insert(stamp_of(path)).second)
      warn_(formatted("{}. Its games are left out", error.what()));
  }

  // A resume can cut the file short, so it is read whole whenever it has changed.
  void catch_up() {
    const Stamp stamp = stamp_of(inside(files().metrics()));
    if (stamp == metrics_stamp_) return;
    const std::vector<TomlEntry> entries = config();
    LadderCurves::Settings settings;
    for (const TomlEntry& entry : entries) settings[entry.key] = toml_text(entry.value);
    const auto spec = game(entries);
    const auto even = spec ? even_score(*spec) : std::nullopt;
    summary_ = read_curves(files().metrics(), settings, even);
    summary_["game"] = spec ? Json(*spec) : Json();
    summary_["even"] = figure(even);
    metrics_stamp_ = stamp;
  }

  std::vector<TomlEntry> config() const {
    if (!fs::exists(files().config())) return {};
    const std::string text = read_text_file(inside(files().config()), largest_toml_file);
    return in_context("config.toml", [&] { return read_toml(text); });
  }

  std::optional<std::string> game(std::span<const TomlEntry> entries) {
    for (const TomlEntry& entry : entries) {
      const auto* spec = std::get_if<std::string>(&entry.value);
      if (entry.key == "game" && spec != nullptr) return *spec;
    }
    for (const auto& [first, path] : shards()) {
      if (const auto shard = header(path)) return shard->signature.rules;
    }
    return std::nullopt;
  }

  std::optional<double> even_score(const std::string& spec) const {
    try {
      return 1.0 / make_game(entries_, spec)->facts().teams;
    } catch (const InputError&) {
      return std::nullopt;  // a game that this program lacks still has its curves
    }
  }

  std::span<const GameEntry> entries_;
  Warn warn_;
  std::optional<Stamp> metrics_stamp_;
  Json summary_;
  std::optional<Stamp> shard_stamp_;
  std::vector<std::string> records_;
  std::set<Stamp> bad_shards_;
};

}  // namespace

std::unique_ptr<FolderView> open_run(const fs::path& root, std::span<const GameEntry> games,
                                     const Warn& warn) {
  const RunFolder run{root};
  const bool found =
      fs::exists(run.metrics()) || fs::exists(run.state()) || !list_shards(root).empty();
  return found ? std::make_unique<RunView>(root, games, warn) : nullptr;
}

}  // namespace outback::server

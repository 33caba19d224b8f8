#include "outback/selfplay/storage/run_folder.hpp"

#include <ranges>

#include <nlohmann/json.hpp>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/record_file.hpp"
#include "outback/selfplay/storage/shard.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view checkpoint_prefix = "model-";

// A warning stands until a later network is promoted, or the run has played as many games again.
bool ladder_has_warned(const RunFolder& run) {
  if (!fs::exists(run.metrics())) return false;
  std::optional<double> warned_after;
  for (RecordReader reader(run.metrics()); reader.next();) {
    if (!warned_after && reader.line().find("\"warning\"") == std::string::npos) continue;
    const auto line = nlohmann::json::parse(reader.line(), nullptr, false);
    if (!line.contains("games") || !line["games"].is_number()) continue;
    const double games = line["games"];
    if (line.contains("warning")) {
      warned_after = games;
    } else if ((line.contains("best") && line["best"] == true) ||
               games > 2 * warned_after.value_or(0)) {
      warned_after.reset();
    }
  }
  return warned_after.has_value();
}

}  // namespace

fs::path numbered_path(const fs::path& folder, std::string_view prefix, std::int64_t number) {
  return folder / formatted("{}{:012}.safetensors", prefix, number);
}

std::map<std::int64_t, fs::path> list_numbered(const fs::path& folder, std::string_view prefix) {
  std::map<std::int64_t, fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string stem = entry.path().stem().string();
    const auto number =
        stem.starts_with(prefix) ? to_integer(stem.substr(prefix.size())) : std::nullopt;
    if (number && entry.path() == numbered_path(folder, prefix, *number))
      files[*number] = entry.path();
  }
  return files;
}

fs::path RunFolder::checkpoint(std::int64_t games) const {
  return numbered_path(checkpoint_folder(), checkpoint_prefix, games);
}

std::map<std::int64_t, fs::path> RunFolder::checkpoints() const {
  return list_numbered(checkpoint_folder(), checkpoint_prefix);
}

void RunFolder::thin_checkpoints(std::size_t most) const {
  for (auto kept = checkpoints(); kept.size() > most;) {
    const auto victim = least_needed_checkpoint(kept);
    fs::remove(victim->second);
    kept.erase(victim);
  }
}

void RunFolder::trim_data(std::uintmax_t bytes, std::int64_t first_needed) const {
  const auto shards = list_shards(data());
  std::uintmax_t total = 0;
  bool needed = true;
  for (const auto& [first, path] : std::views::reverse(shards)) {
    total += fs::file_size(path);
    if (!needed && total > bytes) fs::remove(path);
    needed = first > first_needed;
  }
}

void RunFolder::discard_unsaved(std::int64_t games) const {
  for (const auto& [first, path] : list_shards(data())) {
    if (first >= games) fs::remove(path);
  }
  for (const auto& [played, path] : checkpoints()) {
    if (played > games) fs::remove(path);
  }
  for (const fs::path& folder : {root, data(), checkpoint_folder()}) {
    if (!fs::is_directory(folder)) continue;
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.path().string().ends_with(".safetensors" + std::string(partial_suffix))) {
        fs::remove(entry.path());
      }
    }
  }
}

fs::path find_model(const fs::path& path, RunNetwork choice) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return path;
  const RunFolder run{path};
  if (choice != RunNetwork::latest && fs::exists(run.best()) &&
      (choice == RunNetwork::best || !fs::exists(run.latest()) || ladder_has_warned(run))) {
    return run.best();
  }
  if (!fs::exists(run.latest())) {
    refuse("the folder {} holds no {}", quote(path.string()), run.latest().filename().string());
  }
  return run.latest();
}

}  // namespace outback

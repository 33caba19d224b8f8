#include "outback/selfplay/training/shard.hpp"

#include <algorithm>
#include <set>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"
#include "outback/selfplay/training/run_folder.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view shard_prefix = "games-";

enum class Rows : std::uint8_t { samples, offsets, features, moves };

// The one list of a shard's sample tensors: visit(name, column, rows, values in a row).
template <class Data, class Visit>
void for_each_column(Data& data, const Signature& signature, Visit visit) {
  visit("seen.feature_offsets", data.samples.feature_offsets, Rows::offsets, 1);
  visit("seen.move_offsets", data.samples.move_offsets, Rows::offsets, 1);
  visit("seen.features", data.samples.features, Rows::features, 1);
  visit("seen.team_logits", data.samples.team_logits, Rows::samples, max_seats);
  visit("seen.move_features", data.samples.move_features, Rows::moves, signature.move_blocks());
  visit("seen.move_logits", data.samples.move_logits, Rows::moves, 1);
  visit("seen.move_actions", data.actions, Rows::moves, 1);
  visit("target.scores", data.samples.score_targets, Rows::samples, max_seats);
  visit("target.policy", data.samples.policy_targets, Rows::moves, 1);
  visit("sample.ply", data.plies, Rows::samples, 1);
  visit("sample.after", data.after, Rows::samples, 1);
  visit("sample.seat", data.seats, Rows::samples, 1);
}

Dimensions dimensions(std::int64_t rows, int width) {
  return width == 1 ? Dimensions{rows} : Dimensions{rows, width};
}

Tensor text_tensor(const std::string& text) {
  return {std::string(dtype_of<std::uint8_t>), {std::ssize(text)}, {text.begin(), text.end()}};
}

void check_offsets(std::span<const std::int32_t> offsets) {
  if (offsets.front() != 0 || !std::ranges::is_sorted(offsets)) {
    refuse("it is damaged: its offsets do not rise from zero");
  }
}

// Copies `count` samples from `first` on, with all that goes with them but the record.
void copy_samples(const GameData& from, int first, int count, GameData& to) {
  to.samples.add(from.samples, first, count);
  const auto copy = [](const auto& source, int begin, int end, auto& target) {
    target.insert(target.end(), source.begin() + begin, source.begin() + end);
  };
  copy(from.plies, first, first + count, to.plies);
  copy(from.after, first, first + count, to.after);
  copy(from.seats, first, first + count, to.seats);
  copy(from.actions, from.samples.move_offsets[first], from.samples.move_offsets[first + count],
       to.actions);
}

GameData read_columns(const Tensors& tensors, const ShardInfo& info) {
  GameData all;
  for_each_column(all, info.signature,
                  [&]<class T>(const char* name, std::vector<T>& column, Rows rows, int width) {
                    const std::array<std::int64_t, 4> counts{info.samples, info.samples + 1,
                                                             all.samples.feature_offsets.back(),
                                                             all.samples.move_offsets.back()};
                    const auto shape = dimensions(counts[static_cast<int>(rows)], width);
                    const auto values =
                        find_tensor(tensors, name, dtype_of<T>, shape).template values<T>();
                    column.assign(values.begin(), values.end());
                    if constexpr (std::is_same_v<T, std::int32_t>) {
                      if (rows == Rows::offsets) check_offsets(column);
                    }
                  });
  const auto beyond = [](const std::vector<Feature>& features, int count) {
    return !features.empty() && std::ranges::max(features) >= count;
  };
  if (beyond(all.samples.features, info.signature.feature_count) ||
      beyond(all.samples.move_features, info.signature.move_feature_count)) {
    refuse("it is damaged: it has a feature beyond the end of its table");
  }
  return all;
}

std::string context_of(const fs::path& path) { return "the shard " + quote(path.string()); }

void require_same_game(const Signature& stored, const Signature& wanted) {
  if (stored.game == wanted.game && stored.teams == wanted.teams) return;
  refuse("it is for {}, not {}", quote(stored.rules), wanted.rules);
}

std::vector<std::string_view> record_lines(const Tensors& tensors) {
  const auto& text =
      find_tensor(tensors, "truth.records", dtype_of<std::uint8_t>, {any_size}).bytes;
  return split(trim({text.data(), text.size()}), '\n');
}

}  // namespace

void ShardWriter::add(const GameData& game) {
  if (games() == 0) first_game_ = game.record.number;
  copy_samples(game, 0, game.samples.size(), all_);
  all_.views += game.views;
  (records_ += game.record.to_json()) += '\n';
  game_offsets_.push_back(all_.samples.size());
}

// Some tens of megabytes.
bool ShardWriter::is_full() const {
  return all_.samples.size() >= 1 << 17 || all_.actions.size() >= 1 << 21;
}

fs::path ShardWriter::write(const fs::path& folder, const Signature& signature,
                            const std::string& source) {
  TensorFile file{{{"first_game", std::to_string(first_game_)},
                   {"games", std::to_string(games())},
                   {"samples", std::to_string(all_.samples.size())},
                   {"source", source}},
                  {}};
  signature.write(file);
  for_each_column(all_, signature,
                  [&]<class T>(const char* name, const std::vector<T>& column, Rows, int width) {
                    file.tensors[name] =
                        Tensor::of<T>(column, dimensions(std::ssize(column) / width, width));
                  });
  file.tensors["game.sample_offsets"] = Tensor::of<std::int32_t>(game_offsets_, {games() + 1});
  file.tensors["truth.records"] = text_tensor(records_);
  if (!all_.views.empty()) file.tensors["seen.positions"] = text_tensor(all_.views);

  fs::create_directories(folder);
  fs::path path = numbered_path(folder, shard_prefix, first_game_);
  file.save(path, shard_format);
  *this = {};
  return path;
}

ShardInfo ShardInfo::read(const fs::path& path) {
  return in_context(context_of(path), [&] {
    const TensorFile file = TensorFile::load(path, shard_format, false);
    constexpr std::int64_t most = (1 << 30);
    return ShardInfo{path,
                     file.integer("first_game"),
                     file.integer("games", 1, most),
                     file.integer("samples", 0, most),
                     file.text("source"),
                     Signature::read(file)};
  });
}

std::vector<GameData> ShardInfo::load(const AnyGame& game) const {
  return in_context(context_of(path), [&] {
    const Signature& wanted = game.facts().signature;
    require_same_game(signature, wanted);
    const bool stale = !signature.same_features(wanted);
    if (stale && signature.rules != wanted.rules) {
      refuse("its features must be made again, which needs its own rules, {}",
             quote(signature.rules));
    }
    const Tensors tensors = TensorFile::load(path, shard_format).tensors;
    const GameData all = read_columns(tensors, *this);
    const auto offsets =
        find_tensor(tensors, "game.sample_offsets", dtype_of<std::int32_t>, {games + 1})
            .values<std::int32_t>();
    check_offsets(offsets);
    const auto lines = record_lines(tensors);
    if (offsets.back() != samples || std::ssize(lines) != games) {
      refuse("it is damaged: its counts of games and samples do not agree");
    }

    std::vector<GameData> loaded(games);
    for (std::size_t i = 0; i < loaded.size(); ++i) {
      throw_if_interrupted();
      loaded[i].record = GameRecord::from_json(lines[i]);
      copy_samples(all, offsets[i], offsets[i + 1] - offsets[i], loaded[i]);
      if (stale) game.rebuild_features(loaded[i]);
    }
    return loaded;
  });
}

std::vector<std::string> ShardInfo::records() const {
  return in_context(quote(path.string()), [&] {
    const TensorFile file = TensorFile::load(path, shard_format);
    const auto lines = record_lines(file.tensors);
    if (std::ssize(lines) != games) refuse("it is damaged: its counts of games do not agree");
    return std::vector<std::string>(lines.begin(), lines.end());
  });
}

std::map<std::int64_t, fs::path> list_shards(const fs::path& folder) {
  return list_numbered(folder, shard_prefix);
}

ShardCycle::ShardCycle(const AnyGame& game, const fs::path& folder) : game_(game) {
  const fs::path data =
      fs::is_directory(RunFolder{folder}.data()) ? RunFolder{folder}.data() : folder;
  if (!fs::is_directory(data)) refuse("{} is not a folder", quote(folder.string()));
  std::set<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(data)) {
    if (entry.path().extension() == ".safetensors") paths.insert(entry.path());
  }
  if (paths.empty())
    refuse("{} holds no shards: 'outback selfplay' writes them", quote(data.string()));
  for (const fs::path& path : paths) {
    const ShardInfo info = ShardInfo::read(path);
    in_context(context_of(path),
               [&] { require_same_game(info.signature, game.facts().signature); });
    shards_.emplace(games_, info);
    games_ += info.games;
  }
}

GameData ShardCycle::game(std::int64_t number) {
  const auto& [first, info] = *std::prev(shards_.upper_bound(number % games_));
  if (first != loaded_first_) loaded_ = info.load(game_);
  loaded_first_ = first;
  return loaded_[number % games_ - first];
}

}  // namespace outback

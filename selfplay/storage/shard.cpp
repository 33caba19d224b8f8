#include "outback/selfplay/storage/shard.hpp"

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/storage/run_folder.hpp"

namespace outback {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view shard_prefix = "games-";

enum class Rows : std::uint8_t { samples, offsets, features, moves };

template <class T>
auto column_at(std::vector<T> Samples::* member) {
  return [member](auto& game) -> auto& { return game.samples.*member; };
}
template <class T>
auto column_at(std::vector<T> GameData::* member) {
  return [member](auto& game) -> auto& { return game.*member; };
}

// The one list of a shard's sample tensors: visit(name, column_of, rows, values in a row), where
// column_of(game) is that game's part.
template <class Visit>
void for_each_column(const Signature& signature, Visit visit) {
  visit("seen.feature_offsets", column_at(&Samples::feature_offsets), Rows::offsets, 1);
  visit("seen.move_offsets", column_at(&Samples::move_offsets), Rows::offsets, 1);
  visit("seen.features", column_at(&Samples::features), Rows::features, 1);
  visit("seen.move_features", column_at(&Samples::move_features), Rows::moves,
        signature.move_blocks());
  visit("seen.move_actions", column_at(&GameData::actions), Rows::moves, 1);
  for (const auto& [name, values, rows, width] : sample_columns)
    visit(name, column_at(values), rows == SampleColumn::Rows::moves ? Rows::moves : Rows::samples,
          width);
  visit("sample.ply", column_at(&GameData::plies), Rows::samples, 1);
  visit("sample.after", column_at(&GameData::after), Rows::samples, 1);
  visit("sample.seat", column_at(&GameData::seats), Rows::samples, 1);
}

Dimensions dimensions(std::int64_t rows, int width) {
  return width == 1 ? Dimensions{rows} : Dimensions{rows, width};
}

using Games = std::vector<std::shared_ptr<const GameData>>;

// Each value is copied once, straight into the tensor.
template <class ColumnOf>
Tensor joined(const Games& games, ColumnOf column_of, int width) {
  using T = std::ranges::range_value_t<decltype(column_of(*games[0]))>;
  std::int64_t count = 0;
  for (const auto& game : games) count += std::ssize(column_of(*game));
  Tensor tensor{std::string(dtype_of<T>), dimensions(count / width, width), {}};
  tensor.bytes.reserve(count * sizeof(T));
  for (const auto& game : games) {
    const std::span column = column_of(*game);
    const auto* first = reinterpret_cast<const char*>(column.data());
    tensor.bytes.insert(tensor.bytes.end(), first, first + column.size_bytes());
  }
  return tensor;
}

template <class ColumnOf>
Tensor joined_offsets(const Games& games, ColumnOf column_of) {
  std::vector<std::int32_t> offsets{0};
  for (const auto& game : games) {
    const std::int32_t before = offsets.back();
    for (const auto offset : std::span(column_of(*game)).subspan(1))
      offsets.push_back(before + static_cast<std::int32_t>(offset));
  }
  return Tensor::of<std::int32_t>(offsets, {std::ssize(offsets)});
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
  for_each_column(info.signature, [&](std::string_view name, auto column_of, Rows rows, int width) {
    auto& column = column_of(all);
    using T = std::ranges::range_value_t<decltype(column)>;
    const std::array<std::int64_t, 4> counts{info.samples, info.samples + 1,
                                             all.samples.feature_offsets.back(),
                                             all.samples.move_offsets.back()};
    const auto shape = dimensions(counts[static_cast<int>(rows)], width);
    if (name.starts_with("target.") && !tensors.contains(name)) {
      column.resize(shape[0] * width);  // the shard is older than this target
      return;
    }
    const auto values = find_tensor(tensors, name, dtype_of<T>, shape).template values<T>();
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

ShardInfo header_of(const fs::path& path, const TensorFile& file) {
  constexpr std::int64_t most = (1 << 30);
  return {path,
          file.integer("first_game"),
          file.integer("games", 1, most),
          file.integer("samples", 0, most),
          file.text("source"),
          Signature::read(file)};
}

}  // namespace

void ShardWriter::add(std::shared_ptr<const GameData> game) {
  game_offsets_.push_back(game_offsets_.back() + game->samples.size());
  moves_ += game->actions.size();
  games_.push_back(std::move(game));
}

// Some tens of megabytes.
bool ShardWriter::is_full() const { return game_offsets_.back() >= 1 << 17 || moves_ >= 1 << 21; }

TensorFile ShardWriter::to_file(const Signature& signature, const std::string& source) const {
  TensorFile file{{{"first_game", std::to_string(games_.front()->record.number)},
                   {"games", std::to_string(games())},
                   {"samples", std::to_string(game_offsets_.back())},
                   {"source", source}},
                  {}};
  signature.write(file);
  for_each_column(signature, [&](std::string_view name, auto column_of, Rows rows, int width) {
    file.tensors[std::string(name)] = rows == Rows::offsets ? joined_offsets(games_, column_of)
                                                            : joined(games_, column_of, width);
  });
  std::string records;
  std::string views;
  for (const auto& game : games_) {
    (records += game->record.to_json()) += '\n';
    views += game->views;
  }
  file.tensors["game.sample_offsets"] = Tensor::of<std::int32_t>(game_offsets_, {games() + 1});
  file.tensors["truth.records"] = text_tensor(records);
  if (!views.empty()) file.tensors["seen.positions"] = text_tensor(views);
  return file;
}

fs::path ShardWriter::write(const fs::path& folder, const Signature& signature,
                            const std::string& source) {
  fs::create_directories(folder);
  fs::path path = numbered_path(folder, shard_prefix, games_.front()->record.number);
  to_file(signature, source).save(path, shard_format);
  *this = {};
  return path;
}

ShardInfo ShardInfo::read(const fs::path& path) {
  return in_context(context_of(path),
                    [&] { return header_of(path, TensorFile::load(path, shard_format, false)); });
}

std::vector<GameData> ShardInfo::load(const AnyGame& game) const {
  return in_context(context_of(path), [&] {
    auto loaded = games_in_shard(game, TensorFile::load(path, shard_format));
    if (std::ssize(loaded) != games) refuse("it has changed since it was first read");
    return loaded;
  });
}

std::vector<GameData> games_in_shard(const AnyGame& game, const TensorFile& file) {
  const ShardInfo shard = header_of({}, file);
  const Signature& wanted = game.facts().signature;
  require_same_game(shard.signature, wanted);
  const bool stale = !shard.signature.same_features(wanted);
  const GameData all = read_columns(file.tensors, shard);
  const auto offsets =
      find_tensor(file.tensors, "game.sample_offsets", dtype_of<std::int32_t>, {shard.games + 1})
          .values<std::int32_t>();
  check_offsets(offsets);
  const auto lines = record_lines(file.tensors);
  if (offsets.back() != shard.samples || std::ssize(lines) != shard.games) {
    refuse("it is damaged: its counts of games and samples do not agree");
  }

  std::vector<GameData> loaded(shard.games);
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    throw_if_interrupted();
    loaded[i].record = GameRecord::from_json(lines[i]);
    copy_samples(all, offsets[i], offsets[i + 1] - offsets[i], loaded[i]);
    if (stale) game.rebuild_features(loaded[i]);
  }
  return loaded;
}

void ShardInfo::require_game(const AnyGame& game) const {
  in_context(context_of(path), [&] { require_same_game(signature, game.facts().signature); });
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

}  // namespace outback

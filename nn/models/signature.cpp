#include "outback/nn/models/signature.hpp"

#include <algorithm>
#include <limits>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

constexpr int largest_table = std::numeric_limits<Feature>::max() + 1;

std::string describe(const std::vector<Block>& blocks) {
  std::vector<std::string> parts;
  parts.reserve(blocks.size());
  for (const Block& block : blocks) parts.push_back(formatted("{}:{}", block.name, block.size));
  return join(parts, ",");
}

std::int64_t rows_in(std::string_view block) {
  return to_integer(block.substr(block.rfind(':') + 1)).value_or(0);
}

// Whether these blocks, with this many rows between them, are how the list `all` begins.
bool leads(const std::string& blocks, std::int64_t rows, const std::string& all) {
  if (!(all + ',').starts_with(blocks + ',')) return false;
  for (const auto block : split(blocks, ',')) rows -= rows_in(block);
  return rows == 0;
}

}  // namespace

Signature Signature::of(std::string_view game, std::string rules, int teams,
                        const FeatureLayout& layout) {
  for (const auto* table : {&layout.position, &layout.move}) {
    if (table->empty() || table->back().end() > largest_table)
      refuse("each of the encoder's two tables needs from 1 to {} rows", largest_table);
  }
  return {.game = std::string(game),
          .rules = std::move(rules),
          .features = describe(layout.position),
          .move_features = describe(layout.move),
          .head_start = std::string(layout.head_start),
          .feature_count = layout.position.back().end(),
          .move_feature_count = layout.move.back().end(),
          .teams = teams};
}

Signature Signature::read(const TensorFile& file) {
  return {
      .game = file.text("game"),
      .rules = file.text("rules"),
      .features = file.text("features"),
      .move_features = file.text("move_features"),
      .head_start = file.text("head_start"),
      .feature_count = static_cast<int>(file.integer("feature_count", 1, largest_table)),
      .move_feature_count = static_cast<int>(file.integer("move_feature_count", 1, largest_table)),
      .teams = static_cast<int>(file.integer("teams", 2, max_seats))};
}

void Signature::write(TensorFile& file) const {
  file.metadata.insert({{"game", game},
                        {"rules", rules},
                        {"features", features},
                        {"move_features", move_features},
                        {"head_start", head_start},
                        {"feature_count", std::to_string(feature_count)},
                        {"move_feature_count", std::to_string(move_feature_count)},
                        {"teams", std::to_string(teams)}});
}

int Signature::move_blocks() const {
  return static_cast<int>(std::ranges::count(move_features, ',')) + 1;
}

std::vector<int> Signature::move_block_ends() const {
  std::vector<int> ends;
  int end = 0;
  for (const auto block : split(move_features, ','))
    ends.push_back(end += static_cast<int>(rows_in(block)));
  return ends;
}

bool Signature::same_features(const Signature& other) const {
  return features == other.features && move_features == other.move_features &&
         head_start == other.head_start && feature_count == other.feature_count &&
         move_feature_count == other.move_feature_count;
}

void Signature::catch_up(const Signature& wanted, Tensors& tensors) {
  if (game != wanted.game) refuse("it is for {}, not {}", quote(game), wanted.game);
  if (teams != wanted.teams) refuse("it is for {} players, not {}", teams, wanted.teams);
  if (!leads(features, feature_count, wanted.features) ||
      !leads(move_features, move_feature_count, wanted.move_features) ||
      head_start != wanted.head_start) {
    refuse("it uses features that this version of Outback does not have");
  }
  for (auto& [name, tensor] : tensors) {
    if (!name.ends_with("embedding") || name.find("module.") != name.npos) continue;
    const auto count = name.ends_with("move_embedding") ? &Signature::move_feature_count
                                                        : &Signature::feature_count;
    const auto width =
        find_tensor(tensors, name, dtype_of<float>, {this->*count, any_size}).shape[1];
    tensor.shape[0] = wanted.*count;
    tensor.bytes.resize(wanted.*count * width * sizeof(float));
  }
  std::string trained_under = std::move(rules);
  *this = wanted;
  rules = std::move(trained_under);
}

}  // namespace outback

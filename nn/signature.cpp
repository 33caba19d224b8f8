#include "outback/nn/signature.hpp"

#include <limits>

#include "outback/engine/error.hpp"
#include "outback/engine/text.hpp"

namespace outback {
namespace {

constexpr int largest_table = std::numeric_limits<Feature>::max() + 1;

std::string describe(const std::vector<Block>& blocks) {
  std::vector<std::string> parts;
  parts.reserve(blocks.size());
  for (const Block& block : blocks) parts.push_back(formatted("{}:{}", block.name, block.size));
  return join(parts, ",");
}

}  // namespace

Signature Signature::of(std::string_view game, std::string rules, int teams,
                        const FeatureLayout& layout) {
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

bool Signature::same_features(const Signature& other) const {
  return features == other.features && move_features == other.move_features &&
         head_start == other.head_start && feature_count == other.feature_count &&
         move_feature_count == other.move_feature_count;
}

void Signature::require_usable_for(const Signature& wanted) const {
  if (game != wanted.game) refuse("it is for {}, not {}", quote(game), wanted.game);
  if (teams != wanted.teams) refuse("it is for {} players, not {}", teams, wanted.teams);
  if (!same_features(wanted)) refuse("it uses features that this version of Outback does not have");
}

}  // namespace outback

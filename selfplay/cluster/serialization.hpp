#pragma once

// How values travel between ranks. Each binding names every member, so that one added later cannot
// be left out unnoticed.

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include "outback/selfplay/bots/bots.hpp"

namespace outback {

template <class Archive>
void serialize(Archive& archive, Tensor& value) {
  auto& [dtype, shape, bytes] = value;
  archive(dtype, shape, bytes);
}

template <class Archive>
void serialize(Archive& archive, TensorFile& value) {
  auto& [metadata, tensors] = value;
  archive(metadata, tensors);
}

template <class Archive>
void serialize(Archive& archive, BotRecipe& value) {
  auto& [text, device, model, tries_program] = value;
  archive(text, device, model, tries_program);
}

template <class Archive>
void serialize(Archive& archive, GameRecord& value) {
  auto& [game, sides, number, seed, bots, start, deals, moves, result, ending, forfeiter, reason,
         turns, ms, sims, digest, luck] = value;
  archive(game, sides, number, seed, bots, start, deals, moves, result, ending, forfeiter, reason,
          turns, ms, sims, digest.start, digest.game, luck);
}

template <class Archive>
void serialize(Archive& archive, Samples& value) {
  archive(value.feature_offsets, value.features, value.move_offsets, value.move_features);
  for (const SampleColumn& column : sample_columns) archive(value.*column.values);
}

template <class Archive>
void serialize(Archive& archive, GameData& value) {
  auto& [record, samples, plies, after, seats, actions, views, sims] = value;
  archive(record, samples, plies, after, seats, actions, views, sims);
}

namespace cluster {

template <class Value>
std::string to_bytes(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class Value>
Value from_bytes(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Value value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace cluster
}  // namespace outback

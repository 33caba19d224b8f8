#include "outback/selfplay/cluster/messages.hpp"

#include <limits>
#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include "outback/engine/error.hpp"

// Each binding names every member, so that one added later cannot be left out unnoticed.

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
  auto& [text, device, model] = value;
  archive(text, device, model);
}

template <class Archive>
void serialize(Archive& archive, TargetSettings& value) {
  auto& [lambda, policy_memory, policy_share] = value;
  archive(lambda, policy_memory, policy_share);
}

template <class Archive>
void serialize(Archive& archive, PlayOptions& value) {
  auto& [openings, seed, threads, with_moves, log, deadline, targets] = value;
  std::string folder = log.string();
  archive(openings, seed, with_moves, folder, targets);
  if constexpr (Archive::is_loading::value) log = folder;
}

template <class Archive>
void serialize(Archive& archive, GameRecord& value) {
  auto& [game, sides, number, seed, bots, start, deals, moves, result, ending, forfeiter, reason,
         turns, ms, sims] = value;
  archive(game, sides, number, seed, bots, start, deals, moves, result, ending, forfeiter, reason,
          turns, ms, sims);
}

template <class Archive>
void serialize(Archive& archive, Samples& value) {
  auto& [feature_offsets, features, team_logits, score_targets, move_offsets, move_features,
         move_logits, policy_targets] = value;
  archive(feature_offsets, features, team_logits, score_targets, move_offsets, move_features,
          move_logits, policy_targets);
}

template <class Archive>
void serialize(Archive& archive, GameData& value) {
  auto& [record, samples, plies, after, seats, actions, views, sims] = value;
  archive(record, samples, plies, after, seats, actions, views, sims);
}

namespace cluster {

template <class Archive>
void serialize(Archive& archive, Hello& value) {
  auto& [build, threads] = value;
  archive(build, threads);
}

template <class Archive>
void serialize(Archive& archive, TableBrief& value) {
  auto& [game, options, bots] = value;
  archive(game, options, bots);
}

template <class Archive>
void serialize(Archive& archive, TrainingBrief& value) {
  auto& [game, settings, openings, device] = value;
  archive(game, settings, openings, device);
}

template <class Archive>
void serialize(Archive& archive, Start& value) {
  auto& [threads] = value;
  archive(threads);
}

template <class Archive>
void serialize(Archive& archive, Order& value) {
  auto& [number, count, group, bots, transcript, id] = value;
  archive(number, count, group, bots, transcript, id);
}

template <class Archive>
void serialize(Archive& archive, Reply& value) {
  auto& [id, seconds, games] = value;
  archive(id, seconds, games);
}

template <class Archive>
void serialize(Archive& archive, Failure& value) {
  auto& [kind, cause] = value;
  archive(kind, cause);
}

template <class Archive>
void serialize(Archive& /*archive*/, Farewell& /*value*/) {}

std::shared_ptr<const std::string> pack(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(message);
  if (stream.view().size() > std::numeric_limits<int>::max())
    refuse("MPI cannot send over 2 GB at once: use fewer or smaller models");
  return std::make_shared<const std::string>(std::move(stream).str());
}

Message unpack(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace cluster
}  // namespace outback

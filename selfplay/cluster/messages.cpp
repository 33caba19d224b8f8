#include "outback/selfplay/cluster/messages.hpp"

#include <limits>

#include "outback/engine/base/error.hpp"
#include "outback/selfplay/cluster/serialization.hpp"

namespace outback::cluster {

template <class Archive>
void serialize(Archive& archive, Hello& value) {
  auto& [build, threads] = value;
  archive(build, threads);
}

template <class Archive>
void serialize(Archive& archive, Setup& value) {
  auto& [service, bytes] = value;
  archive(service, bytes);
}

template <class Archive>
void serialize(Archive& archive, Start& value) {
  auto& [threads, in_flight] = value;
  archive(threads, in_flight.games, in_flight.overlaps);
}

template <class Archive>
void serialize(Archive& archive, Update& value) {
  auto& [bytes] = value;
  archive(bytes);
}

template <class Archive>
void serialize(Archive& archive, Task& value) {
  auto& [id, bytes] = value;
  archive(id, bytes);
}

template <class Archive>
void serialize(Archive& archive, Reply& value) {
  auto& [id, seconds, games, bytes] = value;
  archive(id, seconds, games, bytes);
}

template <class Archive>
void serialize(Archive& archive, Failure& value) {
  auto& [kind, cause] = value;
  archive(kind, cause);
}

template <class Archive>
void serialize(Archive& /*archive*/, Farewell& /*value*/) {}

std::shared_ptr<const std::string> pack(const Message& message) {
  auto bytes = std::make_shared<const std::string>(to_bytes(message));
  if (bytes->size() > std::numeric_limits<int>::max())
    refuse("MPI cannot send over 2 GB at once: use fewer or smaller models");
  return bytes;
}

Message unpack(std::string bytes) { return from_bytes<Message>(std::move(bytes)); }

}  // namespace outback::cluster

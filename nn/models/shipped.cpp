#include "outback/nn/models/shipped.hpp"

#include <algorithm>
#include <sstream>

#include "outback/engine/base/embedded.hpp"
#include "outback/engine/base/format.hpp"

namespace outback {

// Those in agents/. Each has its game's name, with "-TEAMS" after it for more than two.
std::span<const EmbeddedFile> agent_files();

namespace {

const EmbeddedFile* find_agent(const Signature& wanted) {
  const std::string name =
      wanted.teams == 2 ? wanted.game : formatted("{}-{}", wanted.game, wanted.teams);
  const auto file = std::ranges::find(agent_files(), name, &EmbeddedFile::name);
  return file == agent_files().end() ? nullptr : &*file;
}

}  // namespace

bool has_shipped_model(const Signature& wanted) { return find_agent(wanted) != nullptr; }

std::optional<Model> shipped_model(const Signature& wanted) {
  const EmbeddedFile* file = find_agent(wanted);
  if (file == nullptr) return std::nullopt;
  std::istringstream stream{std::string(file->bytes)};
  return Model::from_file(TensorFile::read(stream, file->bytes.size(), Model::format), wanted);
}

}  // namespace outback

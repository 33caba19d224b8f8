#include "outback/nn/shipped.hpp"

#include <algorithm>
#include <sstream>

#include "outback/engine/format.hpp"

namespace outback {

std::optional<Model> shipped_model(const Signature& wanted) {
  const std::string name =
      wanted.teams == 2 ? wanted.game : formatted("{}-{}", wanted.game, wanted.teams);
  const auto files = detail::shipped_files();
  const auto file = std::ranges::find(files, name, &detail::ShippedFile::name);
  if (file == files.end()) return std::nullopt;
  std::istringstream stream{std::string(file->bytes)};
  return Model::from_file(TensorFile::read(stream, file->bytes.size(), Model::format), wanted);
}

}  // namespace outback

#include "outback/nn/models/model.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/engine/base/version.hpp"

namespace outback {

void Shape::check() const {
  if (width % width_step != 0) refuse("width must be a multiple of {}, not {}", width_step, width);
  if (value_width % head_step != 0 || policy_width % head_step != 0) {
    refuse("value_width and policy_width must be multiples of {}", head_step);
  }
}

Model::Parent Model::Parent::read(const TensorFile& file) {
  if (!file.metadata.contains("parent")) return {};
  return {file.text("parent"), file.integer("parent_samples"),
          file.metadata.contains("parent_games") ? file.integer("parent_games") : 0};
}

void Model::Parent::write(TensorFile& file) const {
  if (name.empty()) return;
  file.metadata.insert({{"parent", name},
                        {"parent_samples", std::to_string(samples)},
                        {"parent_games", std::to_string(games)}});
}

TensorFile Model::to_file() const {
  TensorFile file{{{"architecture", shape.architecture},
                   {"width", std::to_string(shape.width)},
                   {"depth", std::to_string(shape.depth)},
                   {"value_width", std::to_string(shape.value_width)},
                   {"policy_width", std::to_string(shape.policy_width)},
                   {"heads", "value,policy"},
                   {"games", std::to_string(games)},
                   {"samples", std::to_string(samples)},
                   {"revision", std::string(revision())}},
                  weights};
  if (seconds) file.metadata["seconds"] = formatted("{}", *seconds);
  if (best_response) file.metadata["best_response"] = "1";
  parent.write(file);
  signature.write(file);
  return file;
}

std::uint64_t Model::hash() const {
  std::uint64_t hash = 0;
  for (const auto& [name, tensor] : weights) {
    auto values = tensor.values<std::int32_t>();
    // The zero rows of newer features must not make it another model.
    while (name.ends_with("embedding") && !values.empty() && values.back() == 0)
      values = values.first(values.size() - 1);
    for (const std::int32_t bits : values) hash = hash_of(hash, bits);
  }
  return hash;
}

Model Model::from_file(TensorFile file, const Signature& wanted) {
  const auto size = [&](std::string_view key, int most) {
    return static_cast<int>(file.integer(key, 1, most));
  };
  Model model{.signature = Signature::read(file),
              .shape = {.architecture = file.text("architecture"),
                        .width = size("width", Shape::widest),
                        .depth = size("depth", Shape::deepest),
                        .value_width = size("value_width", Shape::widest_head),
                        .policy_width = size("policy_width", Shape::widest_head)},
              .weights = std::move(file.tensors),
              .games = file.integer("games"),
              .samples = file.integer("samples"),
              .parent = Parent::read(file),
              .best_response = file.metadata.contains("best_response")};
  if (file.metadata.contains("seconds")) model.seconds = file.real("seconds");
  model.shape.check();
  for (const auto& [name, tensor] : model.weights) {
    if (tensor.dtype == "F64" && !model.shape.is_module())
      refuse("its {} is F64: save weights as F32, F16 or BF16", quote(name));
  }
  model.signature.catch_up(wanted, model.weights);
  return model;
}

Model Model::load(const std::filesystem::path& path, const Signature& wanted) {
  return in_context("the model " + quote(path.string()),
                    [&] { return from_file(TensorFile::load(path, format), wanted); });
}

}  // namespace outback

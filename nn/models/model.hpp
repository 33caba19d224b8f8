#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "outback/nn/models/signature.hpp"

namespace outback {

// Every architecture is the same family:
//
//   sum          = bias + the rows of `embedding` for the position's features     [width]
//   hidden       = trunk(sum), relu(sum) for "sparse", its square for "squared"   [width]
//   team logits += value_out(relu(value_hidden(hidden)))                          [teams]
//   move logit  += policy(hidden) . the move's rows of `move_embedding`, summed
struct Shape {
  std::string architecture = "sparse";
  int width = 128;
  int depth = 4;  // of the "residual" trunk
  int value_width = 32;
  int policy_width = 16;

  // Inference works on this many units at a time.
  static constexpr int width_step = 32;
  static constexpr int head_step = 16;
  static constexpr int widest = 2048;
  static constexpr int widest_head = 256;
  static constexpr int deepest = 64;

  // One hidden layer, which Outback has its own kernels for.
  bool is_sparse() const { return architecture == "sparse" || is_squared(); }
  bool is_squared() const { return architecture == "squared"; }
  // A PyTorch module of the user's own, which is outside the family and has none of its widths.
  bool is_module() const { return architecture == "module"; }
  // Throws an InputError if a width is not a whole number of steps.
  void check() const;
  bool operator==(const Shape&) const = default;
};

// Version 2 of a model or a saved run differs only for a module, which has a `head_start` tensor.
// The rest are still written as version 1, so that earlier releases can read them.
inline Format oldest_format_for(const Tensors& tensors, Format newest) {
  return {newest.name, tensors.contains("head_start") ? 2 : 1};
}

struct Model {
  static constexpr Format format{"outback-model", 2};

  Signature signature;
  Shape shape;
  Tensors weights;
  // How much training it has had. Only checkpoints give the time, so that equal runs end in equal
  // files.
  std::int64_t games = 0;
  std::int64_t samples = 0;
  std::optional<double> seconds{};
  // What its run started --from, if anything, and the training that it and its own parents had had.
  struct Parent {
    std::string name;
    std::int64_t samples = 0;
    std::int64_t games = 0;

    static Parent read(const TensorFile& file);
    void write(TensorFile& file) const;
  } parent{};
  bool best_response = false;  // it was trained against a fixed bot

  // Of the weights.
  std::uint64_t hash() const;

  TensorFile to_file() const;
  // Throws an InputError unless it holds a model for the game in `wanted`.
  static Model from_file(TensorFile file, const Signature& wanted);

  void save(const std::filesystem::path& path) const {
    to_file().save(path, oldest_format_for(weights, format));
  }
  // As from_file, with errors that name the file.
  static Model load(const std::filesystem::path& path, const Signature& wanted);
};

}  // namespace outback

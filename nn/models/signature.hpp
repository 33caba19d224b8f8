#pragma once

#include <string>

#include "outback/nn/features.hpp"
#include "outback/nn/models/safetensors.hpp"

namespace outback {

// What a network's inputs and outputs mean. Models and shards both carry one.
struct Signature {
  std::string game;           // the name alone
  std::string rules;          // the game with its options
  std::string features;       // "block:size,...", in table order
  std::string move_features;  // likewise
  std::string head_start;
  int feature_count = 0;
  int move_feature_count = 0;
  int teams = 0;
  // The game's, and not stored.
  int seats = 0;
  DenseLayout dense{};

  static Signature of(std::string_view game, std::string rules, int teams,
                      const FeatureLayout& layout);
  static Signature read(const TensorFile& file);
  void write(TensorFile& file) const;

  int move_blocks() const;
  // The row after each of those blocks.
  std::vector<int> move_block_ends() const;
  bool same_features(const Signature& other) const;
  // Refuses a model that cannot play the game that `wanted` describes. Other house rules are fine,
  // and so are blocks added since: they get rows of zeros in the embedding tables among `tensors`,
  // which leaves the network's answers as they were.
  void catch_up(const Signature& wanted, Tensors& tensors);
};

template <LearnableGame G>
Signature signature_of(const G& game) {
  Signature signature =
      Signature::of(Spec(game.spec()).name(), game.spec(), game.teams(), Encoder<G>::layout(game));
  signature.seats = game.seats();
  if constexpr (DenseGame<G>) signature.dense = Encoder<G>::dense_layout(game);
  return signature;
}

}  // namespace outback

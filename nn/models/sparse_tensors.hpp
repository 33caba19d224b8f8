#pragma once

#include "outback/nn/models/model.hpp"

namespace outback {

// Where each tensor of the sparse architecture is: its weights, or their gradient. Each starts on a
// cache line.
template <class Float>
struct SparseTensors {
  // find(name, dimensions) gives a tensor's first element.
  template <class Find>
  SparseTensors(const Signature& signature, const Shape& shape, Find find)
      : embedding(find("embedding", Dimensions{signature.feature_count, shape.width})),
        bias(find("bias", Dimensions{shape.width})),
        move_embedding(
            find("move_embedding", Dimensions{signature.move_feature_count, shape.policy_width})),
        value_hidden(find("value_hidden.weight", Dimensions{shape.value_width, shape.width})),
        value_hidden_bias(find("value_hidden.bias", Dimensions{shape.value_width})),
        value_out(find("value_out.weight", Dimensions{signature.teams, shape.value_width})),
        value_out_bias(find("value_out.bias", Dimensions{signature.teams})),
        policy(find("policy.weight", Dimensions{shape.policy_width, shape.width})),
        policy_bias(find("policy.bias", Dimensions{shape.policy_width})) {}

  Float* embedding;
  Float* bias;
  Float* move_embedding;
  Float* value_hidden;
  Float* value_hidden_bias;
  Float* value_out;
  Float* value_out_bias;
  Float* policy;
  Float* policy_bias;
};

}  // namespace outback

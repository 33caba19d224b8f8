#include "outback/search/softmax.hpp"

#include <limits>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

namespace outback {

namespace hn = hwy::HWY_NAMESPACE;

void softmax(std::span<const float> logits, std::span<float> probabilities, float temperature) {
  const hn::CappedTag<float, 8> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t size = logits.size();
  if (size == 0) return;
  const auto padding = hn::Set(tag, std::numeric_limits<float>::lowest());
  const auto load = [&](std::size_t i) { return hn::LoadNOr(padding, tag, &logits[i], size - i); };

  auto highest = padding;
  for (std::size_t i = 0; i < size; i += lanes) highest = hn::Max(highest, load(i));
  highest = hn::MaxOfLanes(tag, highest);

  const auto floor = hn::Set(tag, least_logit);
  const auto sharpness = hn::Set(tag, 1 / temperature);
  // The last vector stays in a register: a load must wait long for a store of part of one.
  const std::size_t last = (size - 1) / lanes * lanes;
  const auto weigh = [&](auto each) {
    return hn::Exp(tag, hn::Max(hn::Mul(hn::Sub(each, highest), sharpness), floor));
  };
  auto sum = hn::Zero(tag);
  for (std::size_t i = 0; i < last; i += lanes) {
    const auto weights = weigh(hn::LoadU(tag, &logits[i]));
    sum = hn::Add(sum, weights);
    hn::StoreU(weights, tag, &probabilities[i]);
  }
  const auto last_weights = weigh(load(last));
  const auto scale = hn::Set(tag, 1 / hn::ReduceSum(tag, hn::Add(sum, last_weights)));
  for (std::size_t i = 0; i < last; i += lanes)
    hn::StoreU(hn::Mul(hn::LoadU(tag, &probabilities[i]), scale), tag, &probabilities[i]);
  hn::StoreN(hn::Mul(last_weights, scale), tag, &probabilities[last], size - last);
}

}  // namespace outback

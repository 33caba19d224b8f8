#include "outback/nn/learning/learner.hpp"

#include <numeric>

namespace outback {

SampleRef SampleRef::to(const Samples& samples, int index) {
  const auto scores =
      std::span(samples.score_targets).subspan(std::size_t{max_seats} * index, max_seats);
  return {&samples, index, std::reduce(scores.begin(), scores.end()) > 0,
          samples.move_offsets[index + 1] > samples.move_offsets[index]};
}

std::vector<SampleRef> refer_to_all(const Samples& samples) {
  std::vector<SampleRef> all;
  all.reserve(samples.size());
  for (int index = 0; index < samples.size(); ++index) all.push_back(SampleRef::to(samples, index));
  return all;
}

}  // namespace outback

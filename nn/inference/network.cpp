#include "outback/nn/inference/network.hpp"

#include <map>

#include "outback/nn/inference/batcher.hpp"
#include "outback/search/softmax.hpp"

namespace outback {

Network::Traits traits_on(const std::string& device, Query::Inputs inputs, int history) {
  // A larger batch would fall out of the CPU's cache.
  if (device == "cpu") return {inputs, 128, nullptr, history};
  static std::mutex mutex;
  static std::map<std::string, Batcher*> by_device;  // never freed, since their threads never end
  const std::scoped_lock lock(mutex);
  Batcher*& batcher = by_device[device];
  if (batcher == nullptr) (batcher = new Batcher)->serve_on_a_thread().detach();
  return {inputs, accelerator_batch, batcher, history};
}

Values values_from(std::span<const float> team_logits, Seat viewer, int seats) {
  const auto teams = static_cast<int>(team_logits.size());
  Values scores{};
  softmax(team_logits, std::span(scores).first(teams));
  Values values{};
  for (Seat seat = 0; seat < seats; ++seat)
    values[seat] = 2 * scores[team_slot(seat, viewer, teams)] - 1;
  return values;
}

}  // namespace outback

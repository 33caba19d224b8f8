#include "outback/nn/inference/questions.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace outback {

void Questions::add(const Network& network, Question& question) {
  std::size_t index = used_;
  while (index > 0 && requests_[index - 1].network != &network) --index;
  if (index == 0) {
    if (used_ == requests_.size()) requests_.emplace_back();
    index = ++used_;
    requests_[index - 1].network = &network;
    requests_[index - 1].questions.clear();
    requests_[index - 1].share_of_call = 1;
  }
  requests_[index - 1].questions.push_back(&question);
  added_.push_back(&question);
}

void Questions::submit() {
  for (Request& request : requests_ | std::views::take(used_)) {
    Batcher* batcher = request.network->traits.batcher;
    batcher != nullptr ? batcher->submit(request)
                       : evaluate_timed(*request.network, request.questions);
  }
}

void Questions::settle() {
  for (Request& request : requests_ | std::views::take(used_)) {
    if (Batcher* batcher = request.network->traits.batcher) batcher->wait(request);
  }
}

void Questions::wait() {
  answered_ = {std::ssize(added_), 0};
  if (used_ == 0) return;
  settle();
  added_.clear();
  for (Request& request : requests_ | std::views::take(std::exchange(used_, 0))) {
    answered_.calls += request.share_of_call;
    if (request.failure) std::rethrow_exception(std::exchange(request.failure, nullptr));
  }
}

}  // namespace outback

#include "outback/nn/inference/batcher.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "outback/engine/base/clock.hpp"

namespace outback {

void evaluate_timed(const Network& network, std::span<Question* const> questions) {
  const auto began = Clock::now();
  network.evaluate(questions);
  const auto each =
      static_cast<float>(seconds_since(began) / static_cast<double>(questions.size()));
  for (Question* question : questions) question->answer.seconds = each;
}

void Batcher::submit(Request& request) {
  const std::scoped_lock lock(mutex_);
  assert(!request.is_pending && !request.questions.empty());
  request.sender = std::this_thread::get_id();
  request.is_pending = true;
  queue_.push_back(&request);
  submitted_.notify_one();
}

void Batcher::wait(Request& request) {
  std::unique_lock lock(mutex_);
  answered_.wait(lock, [&] { return !request.is_pending; });
}

void Batcher::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  submitted_.notify_one();
}

// A thread's second request is left for the next batch, so that the device has work while that
// thread takes up the first one's answers. A lone thread's batches then do not depend on timing.
std::vector<Request*> Batcher::take_batch() {
  const Network* network = queue_.front()->network;
  std::vector<Request*> batch;
  std::ptrdiff_t size = 0;
  queue_.remove_if([&](Request* request) {
    if (request->network != network || size >= network->traits.batch ||
        std::ranges::count(batch, request->sender, &Request::sender) > 0) {
      return false;
    }
    size += std::ssize(batch.emplace_back(request)->questions);
    return true;
  });
  return batch;
}

void Batcher::serve(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  submitted_.wait_for(lock, patience,
                      [&] { return !queue_.empty() || std::exchange(is_woken_, false); });
  if (queue_.empty()) return;
  const std::vector<Request*> batch = take_batch();
  lock.unlock();

  std::exception_ptr failure;
  try {
    std::vector<Question*> questions;
    for (const Request* request : batch)
      questions.insert(questions.end(), request->questions.begin(), request->questions.end());
    evaluate_timed(*batch[0]->network, questions);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  lock.lock();
  for (Request* request : batch) {
    request->failure = failure;
    request->share_of_call = 1.0 / static_cast<double>(batch.size());
    request->is_pending = false;
  }
  answered_.notify_all();
}

std::jthread Batcher::serve_on_a_thread() {
  return std::jthread([this](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { wake(); });
    while (!stop.stop_requested()) serve(std::chrono::hours(1));
  });
}

}  // namespace outback

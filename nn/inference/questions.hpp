#pragma once

#include <deque>

#include "outback/nn/inference/batcher.hpp"

namespace outback {

// One round of questions, from any number of searches and for any number of networks. They go:
// add(), submit(), wait(). The networks and the questions must live until the wait is over.
class Questions {
 public:
  Questions() = default;
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;
  ~Questions() { settle(); }

  void add(const Network& network, Question& question);
  // In the order that they were added.
  std::span<Question* const> added() const { return added_; }
  // What the last round to be waited for came to. A call that threads share is split between them.
  struct Answered {
    std::int64_t questions = 0;
    double calls = 0;
  };
  Answered answered() const { return answered_; }

  // A network with no batcher answers at once.
  void submit();
  // Throws what a network has thrown. The next round can then begin.
  void wait();

 private:
  void settle();

  std::vector<Question*> added_;
  std::deque<Request> requests_;  // one for each network
  std::size_t used_ = 0;
  Answered answered_;
};

}  // namespace outback

#include "outback/nn/inference/flight.hpp"

#include <algorithm>
#include <cassert>

namespace outback {

void Flight::add(Task task) {
  assert(has_room());
  const auto size_of = [](const Cohort& cohort) { return cohort.tasks.size(); };
  std::ranges::min_element(cohorts_, {}, size_of)->tasks.push_back(std::move(task));
  ++size_;
}

const Questions& Flight::advance() {
  auto& [tasks, questions] = cohorts_[turns_++ % cohorts_.size()];
  questions.wait();
  for (std::size_t i = 0; i < tasks.size();) {
    if (!tasks[i](questions)) {
      ++i;
      continue;
    }
    tasks[i].swap(tasks.back());
    tasks.pop_back();
    --size_;
  }
  questions.submit();
  return questions;
}

}  // namespace outback

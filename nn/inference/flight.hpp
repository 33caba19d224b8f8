#pragma once

#include <functional>

#include "outback/nn/inference/questions.hpp"

namespace outback {

// How many games, or searches, each thread keeps going at once.
struct InFlight {
  int games = 1;
  // In two cohorts, so that one gathers its leaves while a batcher evaluates the other's.
  bool overlaps = false;
};

// One thread's games in flight, which take turns so that their leaves fill batches.
class Flight {
 public:
  // Goes on until it has added its questions, or pauses. It is called again once those have their
  // answers, until it returns true.
  using Task = std::function<bool(Questions&)>;

  explicit Flight(InFlight shape)
      : most_(shape.games), cohorts_(shape.overlaps && shape.games > 1 ? 2 : 1) {}

  int size() const { return size_; }
  bool has_room() const { return size_ < most_; }
  void add(Task task);
  // Gives each task of the next cohort a turn, and submits the round, which it returns. Once this
  // has thrown, some questions have no answers, and it must not be called again.
  const Questions& advance();

 private:
  struct Cohort {
    std::vector<Task> tasks;
    Questions questions;  // last, since those that are pending point into the tasks
  };

  int most_;
  int size_ = 0;
  std::vector<Cohort> cohorts_;
  std::size_t turns_ = 0;
};

}  // namespace outback

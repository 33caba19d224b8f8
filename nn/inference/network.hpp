#pragma once

#include <memory>
#include <span>

#include "outback/nn/models/model.hpp"
#include "outback/nn/query.hpp"

namespace outback {

class Batcher;

// What a network says of a query.
struct Answer {
  Values values{};              // by seat
  std::vector<float> logits{};  // for each of the query's moves
  float seconds = 0;            // its share of its batch's time
};

struct Question {
  Query query{};
  Answer answer{};
};

// A backend, with weights that never change.
class Network {
 public:
  struct Traits {
    Query::Inputs inputs = Query::Inputs::sparse;
    // The size of batch that it likes. With 1, it is asked in line, a leaf at a time.
    int batch = 1;
    // If it has one, searches ask through that. Otherwise all their threads call evaluate() at
    // once.
    Batcher* batcher = nullptr;
    int history = 0;  // the earlier positions that it reads
  };

  explicit Network(Traits its_traits) : traits(its_traits) {}
  virtual ~Network() = default;

  // Reads each query, and writes each answer.
  virtual void evaluate(std::span<Question* const> questions) const = 0;
  void evaluate_one(Question& question) const { evaluate(std::array{&question}); }

  const Traits traits;
};

// For a deep network on "cpu", or on the accelerator with this name.
Network::Traits traits_on(const std::string& device, Query::Inputs inputs, int history = 0);

// Each seat's value, from logits by team in the order of a Query's.
Values values_from(std::span<const float> team_logits, Seat viewer, int seats);

}  // namespace outback

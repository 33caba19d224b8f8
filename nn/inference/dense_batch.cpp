#include "outback/nn/inference/dense_batch.hpp"

#include <cmath>

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {
namespace {

using Asked = std::span<Question* const>;

template <class T, class Fill>
Array<T> by_row(Asked questions, Array<T> array, Fill fill) {
  for (std::size_t row = 0; row < questions.size(); ++row)
    fill(questions[row]->query, array.row(row));
  return array;
}

// Lists of groups of rows, padded with -1 to the batch's longest.
template <class List>
Array<std::int64_t> padded(Asked questions, List list, std::optional<int> group = {}) {
  std::int64_t longest = 1;
  for (const Question* question : questions)
    longest = std::max<std::int64_t>(longest, list(question->query).size() / group.value_or(1));
  using Rows = Array<std::int64_t>;
  return by_row(
      questions,
      group ? Rows(questions.size(), {longest, *group}, -1) : Rows(questions.size(), {longest}, -1),
      [&](const Query& query, auto row) { std::ranges::copy(list(query), row.begin()); });
}

// The places of the legal moves among all the batch's logits.
Array<std::int64_t> legal_places(Asked questions, std::int64_t actions) {
  std::size_t moves = 0;
  for (const Question* question : questions) moves += question->query.dense.actions.size();
  Array<std::int64_t> places(moves, {});
  std::int64_t* next = places.data();
  for (std::int64_t row = 0; row < std::ssize(questions); ++row) {
    for (const int action : questions[row]->query.dense.actions) *next++ = row * actions + action;
  }
  return places;
}

AnyArray input_named(std::string_view name, const Signature& signature, int history,
                     Asked questions) {
  const std::size_t rows = questions.size();
  const auto& [shape, actions] = signature.dense;
  if (name == "observation") {
    return by_row(questions, Array<float>(rows, shape), [](const Query& query, auto row) {
      std::ranges::copy(query.dense.observation, row.begin());
    });
  }
  if (name == "history") {
    return by_row(questions, Array<float>(rows, stacked(history, shape)),
                  [](const Query& query, auto row) {
                    std::fill(row.begin(),
                              std::ranges::copy_backward(query.dense.history, row.end()).out, 0.0F);
                  });
  }
  if (name == "action_mask") {
    return by_row(questions, Array<bool>(rows, {actions}, false), [](const Query& query, auto row) {
      for (const int action : query.dense.actions) row[action] = true;
    });
  }
  if (name == "seat") {
    return by_row(questions, Array<std::int32_t>(rows, {}),
                  [](const Query& query, auto row) { row[0] = query.viewer; });
  }
  if (name == "head_start") {
    return by_row(questions, Array<float>(rows, {actions}, 0), [](const Query& query, auto row) {
      for (std::size_t move = 0; move < query.move_logits.size(); ++move)
        row[query.dense.actions[move]] = query.move_logits[move];
    });
  }
  if (name == "team_head_start") {
    return by_row(questions, Array<float>(rows, {signature.teams}),
                  [](const Query& query, auto row) {
                    std::copy_n(query.team_logits.begin(), row.size(), row.begin());
                  });
  }
  if (name == "features")
    return padded(questions,
                  [](const Query& query) { return std::span<const Feature>(query.features); });
  if (name == "move_actions")
    return padded(questions, [](const Query& query) { return std::span(query.dense.actions); });
  if (name == "move_features") {
    return padded(
        questions, [](const Query& query) { return std::span(query.move_features); },
        signature.move_blocks());
  }
  if (name == "legal") return legal_places(questions, actions);
  refuse("it has an unknown input, {}", quote(name));
}

}  // namespace

Query::Inputs DenseInputs::encoding() const {
  const auto is_sparse = [](std::string_view name) {
    return name.ends_with("head_start") || name.ends_with("features");
  };
  return std::ranges::any_of(names, is_sparse) ? Query::Inputs::both : Query::Inputs::dense;
}

std::vector<AnyArray> DenseInputs::arrays(const Signature& signature,
                                          std::span<Question* const> questions) const {
  std::vector<AnyArray> made;
  made.reserve(names.size());
  for (const std::string& name : names)
    made.push_back(input_named(name, signature, history, questions));
  return made;
}

void take_dense_answers(std::span<Question* const> questions, std::span<const float> logits,
                        std::span<const float> values, bool are_gathered) {
  constexpr float rounding = 1e-3F;
  const std::size_t actions = logits.size() / questions.size();
  const auto seats = static_cast<int>(values.size() / questions.size());
  auto gathered = logits.begin();
  for (std::size_t row = 0; row < questions.size(); ++row) {
    // A large batch is in no cache, and its legal logits are scattered.
    if (row + 2 < questions.size())
      __builtin_prefetch(questions[row + 2]->query.dense.actions.data());
    if (row + 1 < questions.size() && !are_gathered) {
      for (const int action : questions[row + 1]->query.dense.actions)
        __builtin_prefetch(&logits[(row + 1) * actions + action]);
    }
    auto& [query, answer] = *questions[row];
    answer.logits.resize(query.dense.actions.size());
    for (std::size_t move = 0; move < query.move_logits.size(); ++move) {
      const int action = query.dense.actions[move];
      const float logit = are_gathered ? *gathered++ : logits[row * actions + action];
      if (!std::isfinite(logit))
        refuse("logits[{}, {}] is {}, but a legal action's must be finite", row, action, logit);
      answer.logits[move] = logit;
    }
    for (int place = 0; place < seats; ++place) {
      const float value = values[row * seats + place];
      if (std::isnan(value) || std::abs(value) > 1 + rounding)
        refuse("values[{}, {}] is {}, but a value must be from -1 to 1", row, place, value);
      answer.values[(query.viewer + place) % seats] = std::clamp(value, -1.0F, 1.0F);
    }
  }
}

}  // namespace outback

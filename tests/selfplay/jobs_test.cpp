#include "outback/selfplay/cluster/jobs.hpp"

#include <atomic>
#include <set>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

namespace outback::test {
namespace {

using cluster::Delivery;
using cluster::Job;

TEST(Jobs, DeliversInOrderAndRunsOnlyAFewAhead) {
  for (const auto& [threads, in_flight] : {std::pair(1, 1), {2, 1}, {7, 1}, {1, 9}, {3, 9}}) {
    constexpr int jobs = 5000;
    const int most_ahead = threads * in_flight == 1 ? 0 : 16 * threads * in_flight;
    int taken = 0;
    std::atomic<int> delivered = 0;
    cluster::run_jobs({threads, {in_flight}}, [&]() -> std::optional<Job> {
      if (taken == jobs) return std::nullopt;
      EXPECT_LE(taken - delivered, most_ahead);
      const int number = taken++;
      return Job{[&, number, pauses = number % 5](Questions&) mutable -> std::optional<Delivery> {
        if (number % 3 == 0) std::this_thread::yield();
        if (pauses-- > 0) return std::nullopt;
        return [&, number] {
          if (number % 500 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
          EXPECT_EQ(delivered++, number);
        };
      }};
    });
    EXPECT_EQ(delivered, jobs);
  }
}

TEST(Jobs, AFailureAtAnyStageEndsEndlessWork) {
  for (const int failing_stage : {0, 1, 2}) {
    const auto stage = [&](int index, int number) {
      if (index != failing_stage || number != 100) return;
      // Time for the other workers to fill the queue, and wait.
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      throw std::length_error("failed");
    };
    int taken = 0;
    const auto next = [&]() -> std::optional<Job> {
      stage(0, taken);
      return Job{[&, number = taken++](Questions&) -> std::optional<Delivery> {
        stage(1, number);
        return [&, number] { stage(2, number); };
      }};
    };
    EXPECT_THROW(cluster::run_jobs({4, {3}}, next), std::length_error);
  }
}

// Answers with each query's first logit, and notes how it is called.
class EchoNetwork final : public Network {
 public:
  explicit EchoNetwork(Batcher& batcher) : Network({.batch = 64, .batcher = &batcher}) {}

  void evaluate(std::span<Question* const> questions) const override {
    callers.insert(std::this_thread::get_id());
    if (++calls == failing_call) throw std::length_error("failed");
    asked += std::ssize(questions);
    for (Question* question : questions)
      question->answer.values[0] = question->query.team_logits[0];
  }

  int failing_call = 0;
  mutable std::set<std::thread::id> callers;
  mutable int calls = 0;
  mutable std::int64_t asked = 0;
};

// Each job asks ten times, and checks that the answer is its own.
void ask_from_four_threads(const std::array<EchoNetwork, 2>& networks, int jobs) {
  int taken = 0;
  cluster::run_jobs({4, {32, true}}, [&]() -> std::optional<Job> {
    if (taken == jobs) return std::nullopt;
    return Job{[&, number = taken++, round = 0, question = std::make_shared<Question>()](
                   Questions& questions) mutable -> std::optional<Delivery> {
      EXPECT_EQ(question->answer.values[0], question->query.team_logits[0]);
      if (++round > 10) return Delivery();
      question->query.team_logits[0] = static_cast<float>(16 * number + round);
      questions.add(networks[number % 8 == 0 ? 1 : 0], *question);
      return std::nullopt;
    }};
  });
}

TEST(Batcher, JoinsThreadsQuestionsAndAsksEachNetworkFromOneThread) {
  Batcher batcher;
  const std::array networks{EchoNetwork(batcher), EchoNetwork(batcher)};
  const std::jthread server = batcher.serve_on_a_thread();
  ask_from_four_threads(networks, 2000);
  EXPECT_EQ(networks[0].asked, 17'500);
  EXPECT_EQ(networks[1].asked, 2500);
  EXPECT_GT(networks[0].asked / networks[0].calls, 8);
  for (const EchoNetwork& network : networks) EXPECT_EQ(network.callers, std::set{server.get_id()});
}

TEST(Batcher, PassesANetworksFailureToThoseWhoAsked) {
  Batcher batcher;
  std::array networks{EchoNetwork(batcher), EchoNetwork(batcher)};
  networks[1].failing_call = 5;
  const std::jthread server = batcher.serve_on_a_thread();
  EXPECT_THROW(ask_from_four_threads(networks, -1), std::length_error);
}

}  // namespace
}  // namespace outback::test

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "outback/search/root/halving.hpp"

namespace outback::test {
namespace {

TEST(HalvingSchedules, SpendAnyBudget) {
  EXPECT_TRUE(rc::check([] {
    const int candidates = *rc::gen::inRange(1, 1025);
    const std::int64_t sims = candidates + *rc::gen::inRange<std::int64_t>(0, 1'000'000'000);
    std::int64_t spent = 0;
    HalvingPhase before{candidates, 0};
    for (const HalvingPhase phase : halving_schedule(candidates, sims)) {
      RC_ASSERT(spent < sims && phase.moves <= before.moves && phase.visits > before.visits);
      spent += phase.moves * (phase.visits - before.visits);
      before = phase;
    }
    RC_ASSERT(spent >= sims && spent < sims + before.moves);
  }));
}

}  // namespace
}  // namespace outback::test

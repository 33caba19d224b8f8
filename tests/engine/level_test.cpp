#include <gmock/gmock.h>
#include <hwy/detect_targets.h>

#include "outback/engine/base/level_choice.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

constexpr std::int64_t old_cpu = HWY_SSE2 | HWY_SSE4;
constexpr std::int64_t skylake_server = old_cpu | HWY_AVX2 | HWY_AVX3;

TEST(Levels, TheBestThatTheCpuRunsIsChosen) {
  EXPECT_EQ(choose_level("", old_cpu), "");
  EXPECT_EQ(choose_level("", skylake_server), "_avx2");
  EXPECT_EQ(choose_level(" ", skylake_server | HWY_AVX3_DL), "_avx3_dl");
}

TEST(Levels, OnlyALowerOneCanBeForced) {
  EXPECT_EQ(choose_level(" Sse2", skylake_server), "");
  EXPECT_EQ(choose_level("AVX2", skylake_server | HWY_AVX3_DL), "_avx2");
  EXPECT_THAT(refusal([] { choose_level("AVX2", old_cpu); }), testing::HasSubstr("cannot run"));
  EXPECT_THAT(refusal([] { choose_level("NEON", old_cpu); }), testing::HasSubstr("must be SSE2"));
}

}  // namespace
}  // namespace outback::test

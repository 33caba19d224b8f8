#include <gmock/gmock.h>

#include "outback/engine/base/level_choice.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

using enum VectorLevel;

TEST(Levels, TheBestThatTheCpuRunsIsChosen) {
  EXPECT_EQ(choose_level("", sse2), "");
  EXPECT_EQ(choose_level("", avx2), "_avx2");
  EXPECT_EQ(choose_level(" ", avx3_dl), "_avx3_dl");
}

TEST(Levels, OnlyALowerOneCanBeForced) {
  EXPECT_EQ(choose_level(" Sse2", avx2), "");
  EXPECT_EQ(choose_level("AVX2", avx3_dl), "_avx2");
  EXPECT_THAT(refusal([] { choose_level("AVX2", sse2); }), testing::HasSubstr("cannot run"));
  EXPECT_THAT(refusal([] { choose_level("NEON", sse2); }), testing::HasSubstr("must be SSE2"));
}

}  // namespace
}  // namespace outback::test

#include "outback/engine/base/text.hpp"

#include <gmock/gmock.h>

#include "support/games.hpp"

namespace outback::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Spec, ReadsQuotesCaseAndSpaces) {
  const Spec spec(R"( Net : PATH="a,b+c" , sims = 4,option.Hash=1, cmd=x "y, z" +1)");
  EXPECT_EQ(spec.name(), "net");
  EXPECT_EQ(spec.find("path"), "a,b+c");
  EXPECT_EQ(spec.integer("sims", 0, 9), 4);
  EXPECT_EQ(spec.find("option.Hash"), "1");
  EXPECT_EQ(spec.find("cmd"), R"(x "y, z" +1)");
}

TEST(Spec, NamesWhatIsWrong) {
  EXPECT_THAT(refusal([] { return Spec("a:x=1,X=2"); }), HasSubstr("given twice"));
  EXPECT_THAT(refusal([] { return Spec("a:x"); }), HasSubstr("not key=value"));
  EXPECT_THAT(refusal([] { return Spec("a:x=\"1"); }), HasSubstr("closing quote"));
  EXPECT_THAT(refusal([] { return Spec(std::string(5000, 'a')); }), HasSubstr("4096"));
}

TEST(Spec, PartnersSplitOutsideQuotesAndCommands) {
  EXPECT_THAT(split_partners(R"(a:p="x+y"+b:cmd=g++ +1)"),
              ElementsAre(R"(a:p="x+y")", "b:cmd=g++ +1"));
}

TEST(Text, Durations) {
  EXPECT_EQ(parse_duration("t", "90s"), 90);
  EXPECT_EQ(parse_duration("t", "1.5M"), 90);
  EXPECT_EQ(parse_duration("t", "250ms"), 0.25);
  for (const char* bad : {"10", "0s", "-1m", "nans", "infh", "h", "9999d"}) {
    EXPECT_THAT(refusal([&] { parse_duration("t", bad); }), HasSubstr("duration")) << bad;
  }
}

TEST(Text, ControlCharactersCannotReachATerminal) {
  EXPECT_EQ(printable("é\x1b[2J\n\xc2\x9b"), R"(é\x1b[2J\x0a\x9b)");
}

}  // namespace
}  // namespace outback::test

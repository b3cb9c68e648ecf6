// The agent's options.
#include "jvm/options.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "fuzz/targets.h"

namespace vmpulse::jvm {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(AgentOptions, ApplyFromLeftToRightOnTopOfEarlierOnes) {
  Options options;
  EXPECT_EQ(options.wish(ProbeId::kMonitors), Wish::kDefault);
  EXPECT_EQ(options.wish(ProbeId::kJniLocals), Wish::kOff);
  EXPECT_THAT(options.Apply("gc,probes=none,jni,exceptions=exact,exceptions,interval=2m"),
              IsEmpty());
  EXPECT_EQ(options.wish(ProbeId::kGc), Wish::kOff);
  EXPECT_EQ(options.wish(ProbeId::kExactExceptions), Wish::kOn);
  EXPECT_THAT(options.Apply("exceptions=on"), IsEmpty());
  EXPECT_EQ(options.wish(ProbeId::kExactExceptions), Wish::kOff);
  EXPECT_EQ(options.wish(ProbeId::kJni), Wish::kOn);
  EXPECT_EQ(options.interval, 120s);
}

TEST(AgentOptions, AreTakenAsPeopleTypeThem) {
  Options options;
  EXPECT_THAT(
      options.Apply(
          " jni = OFF ,,gc=false,allocation_sample=2 MiB,dir=/a b=c,deadlock_interval=250ms,\r\n"),
      IsEmpty());
  EXPECT_EQ(options.wish(ProbeId::kJni), Wish::kOff);
  EXPECT_EQ(options.wish(ProbeId::kGc), Wish::kOff);
  EXPECT_EQ(options.allocation_sample, 2 << 20);
  EXPECT_EQ(options.dir, "/a b=c");
  EXPECT_EQ(options.deadlock_interval, 250ms);
}

TEST(AgentOptions, AFaultyOneChangesNothingAndSaysWhatItTakes) {
  for (const char* value :
       {"5", "0s", "9ms", "-1s", "1.5s", "25h", "18446744073709551615s", "s", ""}) {
    Options options;
    EXPECT_THAT(options.Apply(std::string("interval=") + value),
                ElementsAre(HasSubstr("with ms, s, m or h")))
        << value;
    EXPECT_EQ(options.interval, 5s);
  }
  EXPECT_THAT(Options().Apply("max_series=1001,exceptions=all,probes,Jni,token=s3cret"),
              ElementsAre(HasSubstr("from 1 to 1000"), HasSubstr("on, off or exact"),
                          HasSubstr("none or default"), HasSubstr("unknown option"),
                          R"(ignored the unknown option "token")"));
}

RC_GTEST_PROP(AgentOptions, AnyTextLeavesTheSettingsInRange, ()) {
  const auto piece = rc::gen::oneOf(
      rc::gen::arbitrary<std::string>(),
      rc::gen::element<std::string>(",", "=", ",interval=", ",max_series=", ",allocation_sample=",
                                    ",bytecode=", ".", "0", "99999", "h", "k"));
  const auto pieces = *rc::gen::container<std::vector<std::string>>(piece);
  std::string text;
  for (const std::string& part : pieces) text += part;
  test::FuzzOptions(text);
}

}  // namespace
}  // namespace vmpulse::jvm

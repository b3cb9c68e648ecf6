// The agent's options.
#include "jvm/options/options.h"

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
  EXPECT_EQ(options.mode(probe::monitors), ProbeMode::kAuto);
  EXPECT_EQ(options.mode(probe::jni_locals), ProbeMode::kOff);
  EXPECT_THAT(options.Apply("gc,probes=none,jni,exceptions=exact,exceptions,interval=2m"),
              IsEmpty());
  EXPECT_EQ(options.mode(probe::gc), ProbeMode::kOff);
  EXPECT_EQ(options.mode(probe::exceptions_exact), ProbeMode::kOn);
  EXPECT_THAT(options.Apply("exceptions=on"), IsEmpty());
  EXPECT_EQ(options.mode(probe::exceptions_exact), ProbeMode::kOff);
  EXPECT_EQ(options.mode(probe::jni), ProbeMode::kOn);
  EXPECT_EQ(options.interval, 120s);
}

TEST(AgentOptions, AreTakenAsPeopleTypeThem) {
  Options options;
  EXPECT_THAT(
      options.Apply(
          " jni = OFF ,,gc=false,allocation_sample=2 MiB,dir=/a b=c,deadlock_interval=250ms,\r\n"),
      IsEmpty());
  EXPECT_EQ(options.mode(probe::jni), ProbeMode::kOff);
  EXPECT_EQ(options.mode(probe::gc), ProbeMode::kOff);
  EXPECT_EQ(options.allocation_sample, 2 << 20);
  EXPECT_EQ(options.dir, "/a b=c");
  EXPECT_EQ(options.deadlock_interval, 250ms);
}

TEST(AgentOptions, DurationsAndSizesTakeAnyCaseAndDurationsTakeFractions) {
  for (const std::string value : {"1.5s", "1.5S", "1500MS", "1500 Ms", "01500ms", "1s500ms"}) {
    Options options;
    EXPECT_THAT(options.Apply("interval=" + value), IsEmpty());
    EXPECT_EQ(options.interval, 1500ms) << value;
  }
  for (const std::string value : {"1048576", "1024k", "1024KB", "1024 KiB", "1M", "1mb", "1MIB"}) {
    Options options;
    EXPECT_THAT(options.Apply("allocation_sample=" + value), IsEmpty());
    EXPECT_EQ(options.allocation_sample, 1 << 20) << value;
  }
  EXPECT_THAT(Options().Apply("interval=10ms,interval=24H,deadlock_interval=1440M"), IsEmpty());
}

TEST(AgentOptions, EachProbeOfTheTableHasItsDefaultAndCanBeSwitchedOff) {
  for (const ProbeSpec& spec : kProbes) {
    Options options;
    EXPECT_EQ(options.mode(spec), spec.default_mode) << spec.name;
    EXPECT_THAT(options.Apply(std::string(spec.name) + "=off"), IsEmpty());
    EXPECT_EQ(options.mode(spec), ProbeMode::kOff) << spec.name;
  }
}

TEST(AgentOptions, EachSettingInTheHelpIsTakenAndIsShownWithItsDefault) {
  const auto values = [](const Options& o) {
    return std::tuple(o.interval, o.deadlock_interval, o.max_series, o.max_methods(),
                      o.allocation_sample, o.newest_jdk, o.stack_budget);
  };
  Options options;
  for (const SettingSpec& spec : kSettings) {
    const std::string option = std::string(spec.name) + "=" + spec.shown_value;
    EXPECT_THAT(OptionsHelp(), HasSubstr("\n  " + option + " "));
    EXPECT_THAT(options.Apply(option), IsEmpty());
  }
  EXPECT_EQ(values(options), values(Options()));
}

TEST(AgentOptions, AnInvalidOneChangesNothingAndSaysWhatItTakes) {
  for (const char* value :
       {"5", "0s", "9ms", "-1s", "0.009s", "25h", "18446744073709551615s", "s", ""}) {
    Options options;
    EXPECT_THAT(options.Apply(std::string("interval=") + value),
                ElementsAre(HasSubstr("from 10ms to 24h with its unit")))
        << value;
    EXPECT_EQ(options.interval, 5s);
  }
  EXPECT_THAT(Options().Apply("max_series=1001,exceptions=all,probes,Jni,token=s3cret"),
              ElementsAre(HasSubstr("from 1 to 1000"), HasSubstr("on, off or exact"),
                          HasSubstr("none or default"), HasSubstr("unknown option"),
                          R"(ignored the unknown option "token")"));
}

TEST(AgentOptions, ThoseOfWaitingThreadsAreCheckedAndCanBeTakenBack) {
  Options options;
  EXPECT_THAT(
      options.Apply(
          "app=com.acme.*:org.shop,stack_budget=2.5 %,virtual_threads=EXACT,virtual_threads"),
      IsEmpty());
  EXPECT_THAT(options.app.names(), ElementsAre("com.acme", "org.shop"));
  EXPECT_EQ(options.stack_budget, 0.025);
  EXPECT_TRUE(options.has_exact_virtual_threads);
  EXPECT_THAT(
      options.Apply("stack_budget=0.5,stack_budget=nan%,stack_budget=0%,app=,org.other"),
      ElementsAre(HasSubstr("from 0.1% to 50%"), HasSubstr("from 0.1%"), HasSubstr("from 0.1%"),
                  HasSubstr("packages or classes"), HasSubstr("separated by colons")));
  EXPECT_THAT(options.Apply("app=default,stack_budget=1%,virtual_threads=on,probes=default"),
              IsEmpty());
  EXPECT_EQ(options, Options());
}

TEST(AgentOptions, MBeansKeepTheirFileWhileTheyAreOff) {
  Options options;
  EXPECT_THAT(options.Apply("mbeans= /etc/kafka rules.yml ,mbeans=off"), IsEmpty());
  EXPECT_EQ(options.mode(probe::mbeans), ProbeMode::kOff);
  EXPECT_THAT(options.Apply("mbeans,mbeans_server=create,mbeans_interval=1m"), IsEmpty());
  EXPECT_EQ(options.mode(probe::mbeans), ProbeMode::kOn);
  EXPECT_EQ(options.mbeans_file, "/etc/kafka rules.yml");
  EXPECT_TRUE(options.creates_mbean_server);
  EXPECT_EQ(options.mbeans_interval, 60s);
  EXPECT_EQ(options.Apply("mbeans_server=now,mbeans_max_series=0,mbeans_interval=15").size(), 3);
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

// Runs a test on each JDK, both with the agent loaded at start-up and with it attached later.
#ifndef VMPULSE_TESTS_AGENT_INTEGRATION_FIXTURE_H_
#define VMPULSE_TESTS_AGENT_INTEGRATION_FIXTURE_H_

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>

#include "support/expectations.h"
#include "support/jvms/observed_jvm.h"

namespace vmpulse::test {

#define REQUIRE_JDK(jdk) \
  REQUIRE(access(JavaOf(jdk).c_str(), X_OK) == 0, "JDK " + std::to_string(jdk))

inline const std::vector<int> kUsualJdks = {8, 11, 17, 21, 25};

// Under scripts/test-on-jdk, only the chosen JDK is used. It runs the cases of the newest usual JDK
// that is not newer than itself.
inline std::vector<Setup> Setups(std::vector<int> jdks = kUsualJdks,
                                 const std::vector<bool>& ways = {false, true}) {
  if (const int chosen = ChosenJdk()) {
    const int usual = *std::prev(std::ranges::upper_bound(kUsualJdks, std::max(chosen, 8)));
    jdks.assign(static_cast<size_t>(std::ranges::count(jdks, usual)), chosen);
  }
  std::vector<Setup> setups;
  for (const int jdk : jdks) {
    for (const bool is_attached : ways) setups.push_back({jdk, is_attached});
  }
  return setups;
}

#define FOR_SETUPS(suite, ...)                          \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite); \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(Setups(__VA_ARGS__)))

class AgentTest : public testing::TestWithParam<test::Setup> {
 protected:
  void SetUp() override { REQUIRE_JDK(jdk()); }

  // Each test also checks that the JVM exits with 0, and that neither it nor the agent printed a
  // warning.
  void TearDown() override {
    if (!jvm_) return;
    EXPECT_EQ(jvm_->Wait(), 0) << jvm_->Errors();
    EXPECT_THAT(jvm_->Output(), Not(testing::ContainsRegex("(WARNING|[Ww]arning|vmpulse:)")));
    EXPECT_THAT(jvm_->Errors(), Not(testing::HasSubstr("vmpulse:")));
  }

  // max_series is so high that the JDK's own classes leave a series for each class of the test.
  // The budget is so high that a busy machine or a sanitizer does not use it up.
  ObservedJvm& Start(Launch launch = {}) {
    launch.options = "max_series=1000,stack_budget=50%," + launch.options;
    if (ChecksJni()) launch.flags.emplace_back("-Xcheck:jni");
    jvm_ = std::make_unique<ObservedJvm>(GetParam(), launch);
    return *jvm_;
  }

  [[nodiscard]] virtual bool ChecksJni() const { return true; }

  static int jdk() { return GetParam().jdk; }
  static bool is_attached() { return GetParam().is_attached; }

 private:
  std::unique_ptr<ObservedJvm> jvm_;
};

// Returns a command for a short-lived JVM that only gives an expected result. It starts faster
// without the optimising compiler and a parallel collector.
inline Command QuickJava(int jdk) {
  return {JavaOf(jdk), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"};
}

inline Result Jcmd(int jdk, const Jvm& jvm, const Command& command) {
  return Execute(Command{JdkHome(jdk) + "/bin/jcmd", "-J-XX:TieredStopAtLevel=1",
                         "-J-XX:+UseSerialGC", std::to_string(jvm.pid())} +
                 command);
}

inline std::string LastPoll(const ObservedJvm& jvm) {
  return jvm.Read().Text("vmpulse_agent_last_poll_timestamp_seconds");
}

// An attach starts a poll, and returns without waiting for it. This waits too. The interval must be
// so long that no other poll is under way.
inline void AttachAndAwaitPoll(ObservedJvm& jvm, const std::string& options) {
  const std::string before = LastPoll(jvm);
  ASSERT_EQ(jvm.Attach(options).status, 0);
  ASSERT_TRUE(Eventually([&] { return LastPoll(jvm) != before; }));
}

inline constexpr const char* kCaptures = "vmpulse_stack_trace_captures_total";

inline constexpr const char* kErrors = "vmpulse_agent_errors_total";
inline constexpr const char* kEnabled = "vmpulse_agent_probe_enabled";

inline Labels Probe(const std::string& name) { return {{"probe", name}}; }
inline Labels Class(const std::string& name) { return {{"class", name}}; }

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_AGENT_INTEGRATION_FIXTURE_H_

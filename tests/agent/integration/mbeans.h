// A JVM whose MBeans the agent reads by a rule file that the test can change.
#ifndef VMPULSE_TESTS_AGENT_INTEGRATION_MBEANS_H_
#define VMPULSE_TESTS_AGENT_INTEGRATION_MBEANS_H_

#include <cstdio>
#include <string>

#include "agent/integration/fixture.h"

namespace vmpulse::test {

inline constexpr const char* kStockRules = R"(rules:
- pattern: '(shop|depot)<type=(\w+), name=(.+)><>Count'
  name: $1_orders_total
  type: COUNTER
  labels: {kind: $2, name: $3}
- pattern: 'shop<type=\w+, name=(.+)><>Size'
  name: shop_size
  type: GAUGE
  labels: {name: $1}
)";

inline constexpr const char* kOrders = "shop_orders_total";
inline constexpr const char* kBeanProblem = "vmpulse_agent_mbean_problem";
inline constexpr const char* kDroppedSeries = "vmpulse_agent_mbean_dropped_series";
inline constexpr const char* kLastBeanPoll = "vmpulse_agent_mbean_last_poll_timestamp_seconds";

inline Labels Named(const std::string& name) { return {{"name", name}}; }

// Unlike Samples::Text, this takes a family that is missing altogether.
inline std::string ValueOf(const Samples& samples, const std::string& name, const Labels& labels) {
  return samples.Has(name, labels) ? samples.Text(name, labels) : "absent";
}

class MBeanTest : public AgentTest {
 protected:
  // Older JDKs fail that check themselves when they create the platform MBean server.
  [[nodiscard]] bool ChecksJni() const override { return jdk() >= 17; }

  // Replaces the file in one step, so that no poll sees half of it.
  std::string WriteRules(const std::string& text) {
    const std::string path = files_ / "rules.yml";
    EXPECT_EQ(std::rename(files_.Write("next.yml", text).c_str(), path.c_str()), 0);
    return path;
  }

  [[nodiscard]] Launch WithRules(const std::string& text, const std::string& options = "") {
    const std::string path = WriteRules(text);
    return {.options = "probes=none,mbeans=" + path + ",mbeans_interval=50ms," + options,
            .flags = {"-XX:TieredStopAtLevel=1"}};
  }

  static testing::AssertionResult Shows(const ObservedJvm& jvm, const std::string& name,
                                        const Labels& labels, const std::string& value) {
    if (Eventually([&] { return ValueOf(jvm.Read(), name, labels) == value; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << name << " is " << ValueOf(jvm.Read(), name, labels) << "\n"
           << jvm.Errors();
  }

  // Returns what a poll gave that began after this call.
  static Samples AfterBeanPoll(const ObservedJvm& jvm) {
    for (int i = 0; i < 2; ++i) {
      const std::string before = jvm.Read().Text(kLastBeanPoll);
      EXPECT_TRUE(Eventually([&] { return jvm.Read().Text(kLastBeanPoll) != before; }));
    }
    return jvm.Read();
  }

 private:
  Scratch files_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_AGENT_INTEGRATION_MBEANS_H_

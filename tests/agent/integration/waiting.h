// What the tests of waiting threads share.
#ifndef VMPULSE_TESTS_AGENT_INTEGRATION_WAITING_H_
#define VMPULSE_TESTS_AGENT_INTEGRATION_WAITING_H_

#include <functional>
#include <initializer_list>
#include <string>

#include "agent/integration/fixture.h"

namespace vmpulse::test {

inline constexpr const char* kBlocked = "vmpulse_blocked_threads";
inline constexpr const char* kHolders = "vmpulse_lock_holder_seconds_total";
inline constexpr const char* kResourceWaits = "vmpulse_resource_wait_seconds_total";
inline constexpr const char* kEnters = "vmpulse_monitor_contended_enters_total";
inline constexpr const char* kMonitorSeconds = "vmpulse_monitor_contended_seconds_total";
inline constexpr const char* kParkSeconds = "vmpulse_lock_park_seconds_total";
inline constexpr const char* kSiteSeconds = "vmpulse_contention_site_seconds_total";

inline Labels At(const std::string& site) { return {{"site", site}}; }
inline Labels At(const std::string& site, const std::string& caller) {
  return {{"site", site}, {"caller", caller}};
}

// Returns the samples of those families as text, for the message of a failure.
inline std::string Show(const Samples& samples, std::initializer_list<const char*> families) {
  std::string text;
  for (const char* family : families) {
    for (const Sample& sample : samples.Select(family)) {
      text += family + testing::PrintToString(sample.labels) + " " + sample.value + "\n";
    }
  }
  return text;
}

// Waits until the samples meet the condition.
inline testing::AssertionResult Shows(const ObservedJvm& jvm,
                                      const std::function<bool(const Samples&)>& condition) {
  if (Eventually([&] { return condition(jvm.ReadAfterPoll()); }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << Show(jvm.Read(),
                 {kBlocked, kHolders, kResourceWaits, kMonitorSeconds, kParkSeconds, kSiteSeconds,
                  kErrors, "vmpulse_deadlocked_threads", "vmpulse_virtual_threads",
                  "vmpulse_virtual_thread_pinned_seconds_total"});
}

// Waits until the selected samples add up to at least the value.
inline testing::AssertionResult Reaches(const ObservedJvm& jvm, const char* family,
                                        const Labels& labels, double value) {
  return Shows(jvm, [&](const Samples& samples) { return samples.Sum(family, labels) >= value; });
}

// Waits until the selected samples add up to exactly the value.
inline testing::AssertionResult Becomes(const ObservedJvm& jvm, const char* family,
                                        const Labels& labels, double value) {
  return Shows(jvm, [&](const Samples& samples) { return samples.Sum(family, labels) == value; });
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_AGENT_INTEGRATION_WAITING_H_

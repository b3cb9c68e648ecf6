// What the tests of threads, CPU time and containers share.
#ifndef VMPULSE_TESTS_AGENT_INTEGRATION_CPU_H_
#define VMPULSE_TESTS_AGENT_INTEGRATION_CPU_H_

#include <string>

#include "agent/integration/waiting.h"

namespace vmpulse::test {

inline constexpr const char* kPoolThreads = "vmpulse_thread_pool_threads";
inline constexpr const char* kPoolCpu = "vmpulse_thread_pool_cpu_seconds_total";
inline constexpr const char* kSiteThreads = "vmpulse_site_threads";
inline constexpr const char* kBusy = "vmpulse_estimated_busy_seconds_total";

inline Labels Pool(const std::string& name) { return {{"pool", name}}; }

// The labels of the thread that Cpu.spin starts, under the option app=work.
inline Labels Spinner(const std::string& pool = "spinner-*") {
  return {{"pool", pool}, {"site", "library.Workers.crunch"}, {"caller", "work.Cpu.work"}};
}

inline std::string ShowThreads(const ObservedJvm& jvm) {
  return Show(jvm.Read(), {kPoolThreads, kPoolCpu, kSiteThreads, kBusy});
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_AGENT_INTEGRATION_CPU_H_

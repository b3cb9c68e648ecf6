// Finds each probe's share of a JVM's CPU time with perf. The shares are too small to be found by
// comparing runs.
#ifndef VMPULSE_TESTS_BENCH_PROFILE_H_
#define VMPULSE_TESTS_BENCH_PROFILE_H_

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>

namespace vmpulse::test {

struct Profile {
  double samples = 0;
  std::map<std::string, double> by_probe;
};

// Samples the process while `work` runs. Throws if perf may not.
Profile ProfileAgent(pid_t pid, const std::function<void()>& work);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_PROFILE_H_

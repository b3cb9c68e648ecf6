// What the tests of bytecode counting share.
#ifndef VMPULSE_TESTS_AGENT_INTEGRATION_BYTECODE_FIXTURE_H_
#define VMPULSE_TESTS_AGENT_INTEGRATION_BYTECODE_FIXTURE_H_

#include "agent/integration/fixture.h"

namespace vmpulse::test {

inline constexpr const char* kMethodEvents = "vmpulse_method_events_total";
inline constexpr const char* kOpcodes = "vmpulse_opcode_executions_total";
inline constexpr const char* kRewritten = "vmpulse_agent_rewritten_methods_total";
inline constexpr const char* kSkipped = "vmpulse_agent_skipped_methods_total";

// Counts the package `counted`. If the agent is attached, the programs are loaded before that.
inline Launch CountedLaunch(const Command& flags = {}, const std::string& load = "1 0") {
  return {.options = "max_methods=5000,bytecode=counted",
          .flags = flags,
          .prepare = [load](Jvm& jvm) { jvm.Do("Counted.load " + load); }};
}

inline double Entries(const Samples& samples, const std::string& method) {
  return samples.Number(kMethodEvents, {{"method", method}, {"point", "entry"}});
}

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_AGENT_INTEGRATION_BYTECODE_FIXTURE_H_

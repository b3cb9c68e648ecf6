// Two ways to compare the CPU time of a JVM that has the agent with that of one that has none.
#ifndef VMPULSE_TESTS_BENCH_OVERHEAD_H_
#define VMPULSE_TESTS_BENCH_OVERHEAD_H_

#include <string>

#include "support/child.h"

namespace vmpulse::test {

struct Experiment {
  std::string workload;
  Command java;
  std::string options;  // The agent's.
  double slice_size;    // As for Workload::RunSlice.
  double seconds;       // How long a trial measures, not counting the warm-up.
  // Whether the JVMs are confined to one core, and their clients to the others. Where the kernel
  // puts threads that wake each other can change their cost severalfold, for seconds at a time.
  bool is_pinned;
};

// The result of one set of new JVMs. Trials are independent of each other, which slices are not.
struct Trial {
  double ratio;    // With the agent, relative to without.
  double control;  // A ratio that is 1 except for noise.
};

// Runs one JVM that starts with the agent, and two without it. The control compares those two.
// Each JVM compiles its code differently, and that is the main error.
Trial CompareFromStartUp(const Experiment& experiment);

// Runs two JVMs without the agent, attaches it to the first, and later to the second. The ratio is
// by how much the first costs more, relative to the second, while it alone has the agent. What one
// JVM gains from its compiled code cancels out, and so does a steady drift. The control compares
// the last phase with the first, since in both the two JVMs are alike.
Trial CompareByAttach(const Experiment& experiment);

// Three JVMs run one slice each from start to end, one after another, and one of them has the
// agent. All their CPU time counts, with start-up and the JIT compilers.
Trial CompareWholeRuns(const Experiment& experiment);

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_OVERHEAD_H_

// What the benchmarks of the agent run.
#ifndef VMPULSE_TESTS_BENCH_WORKLOAD_H_
#define VMPULSE_TESTS_BENCH_WORKLOAD_H_

#include <optional>
#include <string>

#include "support/jvms/jvm.h"
#include "support/jvms/web_load.h"
#include "support/segments/render.h"

namespace vmpulse::test {

// A JVM that does the same work in every slice, for about a tenth of a second.
class Workload : public Jvm {
 public:
  Workload(const std::string& name, const Command& java) : Jvm(java) {
    if (name == "tomcat") {
      web_.emplace(*this);
    } else {
      Do("Database.start");
    }
  }

  // Returns the CPU time that it took.
  double RunSlice() {
    const double before = CpuSeconds();
    web_ ? web_->Run(2000) : static_cast<void>(Do("Database.run 4000"));
    return CpuSeconds() - before;
  }

  // Runs the work until the JIT compilers take less than a hundredth of the CPU, twice in a row.
  void WarmUp() {
    for (int calm = 0, batches = 0; calm < 2 && batches < 60; ++batches) {
      const double before = CompilerSeconds();
      double seconds = 0;
      for (int i = 0; i < 15; ++i) seconds += RunSlice();
      calm = CompilerSeconds() - before < seconds / 100 ? calm + 1 : 0;
    }
  }

 private:
  [[nodiscard]] double CompilerSeconds() const {
    return ReadBytes(Contents(PerfDataPath())).Number("jvm_compilation_time_seconds_total");
  }

  std::optional<WebLoad> web_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_WORKLOAD_H_

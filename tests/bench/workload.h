// What the benchmarks of the agent run.
#ifndef VMPULSE_TESTS_BENCH_WORKLOAD_H_
#define VMPULSE_TESTS_BENCH_WORKLOAD_H_

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "support/jvms/jvm.h"
#include "support/jvms/web_load.h"
#include "support/segments/render.h"

namespace vmpulse::test {

// A JVM that does the same work in every slice, for about a tenth of a second.
class Workload : public Jvm {
 public:
  Workload(const std::string& name, const Command& java) : Jvm(java), kind_(KindOf(name)) {
    if (kind_.start.empty()) {
      web_.emplace(*this);
    } else {
      Do(kind_.start);
    }
  }

  // Runs a slice, or that multiple of one. Returns the CPU time that it took.
  double RunSlice(double size = 1) {
    const int requests = std::max(1, static_cast<int>(size * kind_.requests));
    const double before = CpuSeconds();
    web_ ? web_->Run(requests) : static_cast<void>(Do(fmt::format("{} {}", kind_.run, requests)));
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
  struct Kind {
    std::string start;  // A command for the JVM. Tomcat has none, because WebLoad drives it.
    std::string run;
    int requests;
  };

  static Kind KindOf(const std::string& name) {
    const std::map<std::string, Kind> kinds = {
        {"h2", {"Database.start", "Database.run", 4000}},
        {"tomcat", {"", "", 2000}},
        {"virtual_queue", {"Handoffs.startVirtualQueue", "Handoffs.virtualQueue", 50'000}},
        {"fair_pool", {"Handoffs.startFairPool", "Handoffs.fairPool", 5000}}};
    return kinds.at(name);
  }

  [[nodiscard]] double CompilerSeconds() const {
    return ReadBytes(Contents(PerfDataPath())).Number("jvm_compilation_time_seconds_total");
  }

  Kind kind_;
  std::optional<WebLoad> web_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_BENCH_WORKLOAD_H_

// Counts deadlocked threads. Each search briefly stops the JVM at a safepoint.
#include "format/vocabulary.h"
#include "jvm/hotspot/management.h"
#include "jvm/probes/base/polling_probe.h"

namespace vmpulse::jvm {
namespace {

class DeadlocksProbe : public PollingProbe {
 public:
  using PollingProbe::PollingProbe;

  bool Start(Java& java) override { return Bean(java, "Thread") != nullptr; }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.deadlock_interval;
  }
  void PollAtExit(Java& /*java*/) override {}

 private:
  void Read(Java& java, PolledValues& out) override {
    jobject threads = Bean(java, "Thread");
    const auto search = [&](const char* how) {
      return java.Length(java.Call(threads, how, "()[J"));
    };
    const jsize deadlocked = search("findDeadlockedThreads");
    out.Put(vocabulary::jvm_threads_deadlocked, deadlocked);
    out.Put(vocabulary::jvm_threads_deadlocked_monitor,
            deadlocked == 0 ? 0 : search("findMonitorDeadlockedThreads"));
  }
};

}  // namespace

std::unique_ptr<Probe> MakeDeadlocksProbe(Context& context) {
  return std::make_unique<DeadlocksProbe>(context);
}

}  // namespace vmpulse::jvm

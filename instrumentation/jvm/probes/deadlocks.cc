// Deadlocked threads. Each search stops the JVM for a moment.
#include "format/vocabulary.h"
#include "jvm/management.h"
#include "jvm/probes/reading_probe.h"

namespace vmpulse::jvm {
namespace {

class Deadlocks : public ReadingProbe {
 public:
  using ReadingProbe::ReadingProbe;

  bool Start(Java& java) override { return Bean(java, "Thread") != nullptr; }

  [[nodiscard]] std::optional<Options::Duration> Period() const override {
    return context_.options.deadlock_interval;
  }
  void PollAtExit(Java& /*java*/) override {}

 private:
  void Read(Java& java, Readings& out) override {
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

std::unique_ptr<Probe> MakeDeadlocks(Context& context) {
  return std::make_unique<Deadlocks>(context);
}

}  // namespace vmpulse::jvm

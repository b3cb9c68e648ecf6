// All the probes: which are running, and when each is due for a poll.
#ifndef VMPULSE_JVM_PROBE_SET_H_
#define VMPULSE_JVM_PROBE_SET_H_

#include <jni.h>

#include <memory>
#include <string>
#include <vector>

#include "jvm/probes/probe.h"
#include "jvm/report.h"

namespace vmpulse::jvm {

// A probe that fails goes into the report, and the others carry on. Not thread-safe.
class ProbeSet {
 public:
  explicit ProbeSet(Context& context);

  void Prepare(Report& report);

  // Starts and stops probes to match the options, and makes all due.
  void Apply(JNIEnv* env, Report& report);

  // Polls those that are due, and returns when the next is.
  Clock::time_point Poll(JNIEnv* env, bool is_last);

  // For `vmpulse attach`.
  void Describe(Report& report) const;
  [[nodiscard]] bool IsRunning(ProbeId probe) const {
    return entries_.at(static_cast<size_t>(probe)).is_running;
  }

 private:
  struct Entry {
    ProbeId id;
    std::unique_ptr<Probe> probe;
    bool is_running = false;
    bool has_complained = false;
    Clock::time_point due;
  };

  // "monitors, locks", or "none".
  [[nodiscard]] std::string Names(bool running) const;
  void Apply(Entry& entry, JNIEnv* env, Report& report);
  void Poll(Entry& entry, JNIEnv* env, bool is_last);

  Context& context_;
  std::vector<Entry> entries_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBE_SET_H_

// All the probes: which are running, and when each is due for a poll.
#ifndef VMPULSE_JVM_AGENT_PROBE_SET_H_
#define VMPULSE_JVM_AGENT_PROBE_SET_H_

#include <jni.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jvm/probes/base/messages.h"
#include "jvm/probes/base/probe.h"

namespace vmpulse::jvm {

// An error in one probe is added to the messages, and does not affect the others. Not thread-safe.
class ProbeSet {
 public:
  explicit ProbeSet(Context& context);

  void Prepare(Messages& messages);

  // Starts and stops probes to match the options, and makes every probe due for a poll.
  void Apply(JNIEnv* env, bool is_start_up, Messages& messages);

  // Tries again to start the probes that have been postponed.
  void StartPostponed(JNIEnv* env);

  // Polls the probes that are due, and returns the time at which the next one is.
  Clock::time_point Poll(JNIEnv* env, bool is_last);

  // Adds the notes in which `vmpulse attach` lists the probes that are on and off.
  void Describe(Messages& messages) const;
  [[nodiscard]] bool IsRunning(const ProbeSpec& spec) const;

 private:
  struct Entry {
    const ProbeSpec& spec;
    std::unique_ptr<Probe> probe;
    bool is_running = false;
    bool has_ever_started = false;
    bool is_postponed = false;
    bool has_printed_error = false;
    Clock::time_point due;
  };

  // Returns a list such as "monitors, locks", or "none".
  [[nodiscard]] std::string Names(bool running) const;
  // These return without an error. Start returns the cause if it has postponed the probe.
  std::optional<Postponed> Start(Entry& entry, JNIEnv* env, bool is_start_up, Messages& messages);
  void Stop(Entry& entry, JNIEnv* env, Messages& messages);
  void RequireSafeStart(const Entry& entry, Java& java, bool is_start_up) const;
  static void SetRunning(Entry& entry, bool is_running);
  void Poll(Entry& entry, JNIEnv* env, bool is_last);

  Context& context_;
  std::vector<Entry> entries_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_AGENT_PROBE_SET_H_

// The interface of a probe. format/agent_probes.def lists all probes.
#ifndef VMPULSE_JVM_PROBES_BASE_PROBE_H_
#define VMPULSE_JVM_PROBES_BASE_PROBE_H_

#include <chrono>
#include <memory>
#include <optional>

#include "jvm/jvmti/java_calls.h"
#include "jvm/labels/capped_family.h"
#include "jvm/probes/base/context.h"
#include "jvm/probes/base/messages.h"

namespace vmpulse::jvm {

// A probe measures one subject, and is switched on and off as a whole. Each probe is constructed
// once, even if it is off, and is never destroyed. Its constructor adds its listeners and must not
// call the JVM. One thread at a time calls its methods, which may throw Error. If Start or
// Poll throws Postponed, the probe is stopped, and is started again when that succeeds.
class Probe {
 public:
  virtual ~Probe() = default;

  // Is called at start-up, before the JVM runs any Java code, unless the probe is off.
  virtual void Prepare() {}

  // Switches the probe on. It is also called on a running probe, when options have changed. Returns
  // false if the probe has nothing to measure in this JVM, and that is no error. It must initialise
  // every class of the JDK that the polls will need, because free memory is checked only before it.
  virtual bool Start(Java& java) = 0;
  // Switches the probe off. Listeners that are already running may finish later.
  virtual void Stop(Java& java) = 0;

  // Returns the time between calls of Poll, or nothing if the probe is not polled.
  [[nodiscard]] virtual std::optional<Options::Duration> Period() const { return std::nullopt; }
  // Returns true if the probe has woken the poller, to be polled before its period is over.
  [[nodiscard]] virtual bool WantsEarlyPoll() const { return false; }
  virtual void Poll(Java& /*java*/) {}
  virtual void PollAtExit(Java& java) { Poll(java); }

  // Adds notes about the running probe to the output of `vmpulse attach`.
  virtual void Describe(Messages& /*messages*/) const {}
};

// Declares each probe's factory, which the probe's own file defines.
#define VMPULSE_PROBE(name, mode, uses, factory, help) \
  std::unique_ptr<Probe> factory(Context& context);
#include "format/agent_probes.def"
#undef VMPULSE_PROBE

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_PROBE_H_

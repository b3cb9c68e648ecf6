// What every probe is, and what the probes share.
#ifndef VMPULSE_JVM_PROBES_PROBE_H_
#define VMPULSE_JVM_PROBES_PROBE_H_

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "jvm/doorbell.h"
#include "jvm/java_calls.h"
#include "jvm/labels/capped_family.h"
#include "jvm/native/bind_events.h"
#include "jvm/native/native_methods.h"
#include "jvm/options.h"
#include "jvm/probes/blocking.h"
#include "jvm/report.h"
#include "jvm/vm.h"

namespace vmpulse::jvm {

using Clock = std::chrono::steady_clock;

struct Context {
  explicit Context(JavaVM* java_vm) : vm(java_vm) {}

  // For a probe's constructor.
  LabelCap& NewCap() { return caps.emplace_back(options.max_series, LabelCap::kFreeForClasses); }
  LabelCap& NewLibraryCap() {
    return caps.emplace_back(options.max_series, LabelCap::kFreeForLibraries);
  }

  Vm vm;
  Doorbell doorbell;  // the poller's
  Options options;    // not for use in events, during which an attach may change them
  std::deque<LabelCap> caps;
  NativeMethods methods{vm};
  BindEvents binds{vm, methods};
  Blocking blocking{vm, NewCap()};
};

// From when rewritten code says that it will throw an exception on, until the event for that.
inline constinit thread_local bool is_own_rethrow = false;

// There is one of each kind, never destroyed. Its constructor fills in its JVMTI callbacks. One
// thread at a time calls its methods, which may throw Failure. Events may still arrive after Stop.
class Probe {
 public:
  virtual ~Probe() = default;

  // At start-up, before the JVM runs any Java code, if the probe is wanted.
  virtual void Prepare() {}

  // Also called on a running probe, when options have changed. False if the probe has nothing to
  // count in this JVM, and nobody need be told.
  virtual bool Start(Java& java) = 0;
  virtual void Stop(Java& java) = 0;

  // How often it wants Poll, if at all.
  [[nodiscard]] virtual std::optional<Options::Duration> Period() const { return std::nullopt; }
  // Whether it has rung the doorbell, for a poll before its period is up.
  [[nodiscard]] virtual bool IsUrgent() const { return false; }
  virtual void Poll(Java& /*java*/) {}
  virtual void PollAtExit(Java& java) { Poll(java); }

  // What `vmpulse attach` should say of it, beyond that it runs.
  virtual void Describe(Report& /*report*/) const {}
};

std::unique_ptr<Probe> MakeMonitors(Context& context);
std::unique_ptr<Probe> MakeLocks(Context& context);
std::unique_ptr<Probe> MakeSites(Context& context);
std::unique_ptr<Probe> MakeLockReservation(Context& context);
std::unique_ptr<Probe> MakeJni(Context& context);
std::unique_ptr<Probe> MakeJniLocals(Context& context);
std::unique_ptr<Probe> MakeExceptions(Context& context);
std::unique_ptr<Probe> MakeExactExceptions(Context& context);
std::unique_ptr<Probe> MakeAllocation(Context& context);
std::unique_ptr<Probe> MakeGc(Context& context);
std::unique_ptr<Probe> MakeBeans(Context& context);
std::unique_ptr<Probe> MakePoolAllocation(Context& context);
std::unique_ptr<Probe> MakeNativeMemory(Context& context);
std::unique_ptr<Probe> MakeDeadlocks(Context& context);
std::unique_ptr<Probe> MakeProcess(Context& context);
std::unique_ptr<Probe> MakeBytecode(Context& context);

// In the order of ProbeId.
inline constexpr std::array<std::unique_ptr<Probe> (*)(Context&), kProbeCount> kProbeMakers = {
    MakeMonitors,     MakeLocks,     MakeSites,      MakeLockReservation,
    MakeJni,          MakeJniLocals, MakeExceptions, MakeExactExceptions,
    MakeAllocation,   MakeGc,        MakeBeans,      MakePoolAllocation,
    MakeNativeMemory, MakeDeadlocks, MakeProcess,    MakeBytecode};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_PROBE_H_

// Stops a probe whose event would keep every virtual thread alive.
#ifndef VMPULSE_JVM_PROBES_BASE_VIRTUAL_THREAD_GUARD_H_
#define VMPULSE_JVM_PROBES_BASE_VIRTUAL_THREAD_GUARD_H_

#include <atomic>
#include <functional>

#include "jvm/probes/base/context.h"
#include "jvm/probes/base/limitation.h"

namespace vmpulse::jvm {

// While an event such as an allocation sample or a class load is on, JDK 21 keeps a state for every
// virtual thread. JDK 25 keeps one only for the few that cause the event.
class VirtualThreadGuard {
 public:
  // `switch_off` is called on any thread, before the first virtual thread runs.
  VirtualThreadGuard(
      Context& context, const Limitation& limitation, std::function<void()> switch_off = [] {});

  // A probe calls these in its Start and its Poll. They throw Postponed if it must not run.
  void Start(Java& java);
  void Check(Java& java);

  [[nodiscard]] bool MustStop() const { return is_needed_ && context_.virtual_threads.is_in_use(); }

 private:
  Context& context_;
  LimitationFlag limitation_;
  std::atomic<bool> is_needed_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_BASE_VIRTUAL_THREAD_GUARD_H_

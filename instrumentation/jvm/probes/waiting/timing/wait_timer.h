// Times a wait on the thread that waits, from the event in which it begins to that in which it
// ends.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_TIMER_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_TIMER_H_

#include <jvmti.h>

#include <memory>
#include <optional>
#include <string_view>

#include "jvm/probes/base/context.h"
#include "jvm/probes/waiting/timing/ledger.h"
#include "jvm/probes/waiting/timing/wait_slots.h"

namespace vmpulse::jvm {

// Thread-safe. The argument `thread` is always the calling thread, which may be virtual, and `lock`
// is what it waits for. The methods throw Error.
class WaitTimer {
 public:
  WaitTimer(Context& context, WaitSlots& slots, Ledger& ledger, const Origins& origins)
      : vm_(context.vm), walks_(context.walks), slots_(slots), ledger_(ledger), origins_(origins) {}

  struct Beginning {
    Source source;
    WaitKind kind;
    bool is_pinned = false;
    bool is_counted = true;
    std::string_view lock_class;  // If it is empty, the JVM is asked.
  };

  // Whether the calling platform thread was idle the last time that it waited for this object.
  [[nodiscard]] bool IsIdleOn(JNIEnv* env, jobject lock) const {
    const WaitSlot* slot = WaitSlots::ExistingOfThisThread();
    return slot != nullptr && slot->idle_rule_version == origins_.rule_version() &&
           slot->idle_blocker.RefersTo(env, lock);
  }

  // For a wait that ends on the same platform thread. The lock of a pinned thread may be null. End
  // returns the whole wait's seconds, or nothing if no wait of that kind is open.
  void Begin(JNIEnv* env, jthread thread, jobject lock, const Beginning& beginning);
  std::optional<double> End(JNIEnv* env, jobject lock, WaitKind kind);

  // For a virtual thread, which may resume on another carrier. Each stack is read, whatever it
  // costs.
  void BeginOnVirtual(JNIEnv* env, jthread thread, jobject lock, const Beginning& beginning);
  std::optional<double> EndOnVirtual(JNIEnv* env, jthread thread, WaitKind kind);

 private:
  void Open(JNIEnv* env, WaitSlot& slot, jthread thread, jobject lock, const Beginning& beginning,
            Clock::time_point start, std::shared_ptr<const Origin> origin);
  std::optional<double> Close(JNIEnv* env, WaitSlot& slot, jobject lock, WaitKind kind);
  // Reads the calling thread's stack. Remembers the lock if it is given and the thread is idle.
  std::shared_ptr<const Origin> Walk(JNIEnv* env, WaitSlot& slot, jobject lock, const Wait& wait,
                                     TimeBudget& budget) const;

  const Vm& vm_;
  StackWalks& walks_;
  WaitSlots& slots_;
  Ledger& ledger_;
  const Origins& origins_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_WAIT_TIMER_H_

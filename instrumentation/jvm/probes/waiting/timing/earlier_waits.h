// The waits that began before the agent was listening, as when it is attached during an incident.
// The poller keeps a slot for each, in its thread's place.
#ifndef VMPULSE_JVM_PROBES_WAITING_TIMING_EARLIER_WAITS_H_
#define VMPULSE_JVM_PROBES_WAITING_TIMING_EARLIER_WAITS_H_

#include <jvmti.h>

#include <map>

#include "jvm/probes/waiting/threads/thread_reader.h"
#include "jvm/probes/waiting/timing/ledger.h"
#include "jvm/probes/waiting/timing/wait_slots.h"

namespace vmpulse::jvm {

// Only the poller may use this class. Its methods throw Error.
class EarlierWaits {
 public:
  EarlierWaits(const Vm& vm, ThreadReader& reader, WaitSlots& slots, const Ledger& ledger)
      : vm_(vm), reader_(reader), slots_(slots), ledger_(ledger) {}

  // Opens a slot for each thread that waits now, and has none.
  void Find(Java& java, Clock::time_point now);

  // Closes the slots of the waits that have ended, or that have turned out to be idle.
  void Update(Java& java);

 private:
  struct Entry {
    WaitSlot* slot = nullptr;
    WeakReference<> blocker;
  };
  using Entries = std::map<jlong, Entry>;  // By the thread's id.

  bool IsStillWaiting(Java& java, const Entry& entry);
  Entries::iterator Drop(JNIEnv* env, Entries::iterator entry);

  const Vm& vm_;
  ThreadReader& reader_;
  WaitSlots& slots_;
  const Ledger& ledger_;
  Entries entries_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_TIMING_EARLIER_WAITS_H_

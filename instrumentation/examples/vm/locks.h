// Reservable locks. The first thread to take an object's lock reserves it, and from then on needs
// no atomic read-modify-write for it. Another thread that wants it stops the world and revokes the
// reservation for good, which leaves an ordinary lock. Both kinds are reentrant.
//
// These work on the object at the top of the thread's saved stack, where it may move. They return
// the path that they took instead of counting it, so that a dormant VM pays nothing.
#ifndef VMPULSE_EXAMPLES_VM_LOCKS_H_
#define VMPULSE_EXAMPLES_VM_LOCKS_H_

#include <vmpulse/catalog.h>

#include "vm.h"

namespace example {

struct Entry {
  vmpulse_reservation_path path;
  bool waited = false;
};

Entry EnterSlowly(Thread& thread);
void ExitSlowly(Thread& thread);

inline bool IsReservedFor(const Thread& thread, Lock& lock) {
  return std::atomic_ref(lock.reserver).load(std::memory_order_relaxed) == thread.id;
}

inline Entry EnterLock(Thread& thread, Lock& lock) {
  if (!IsReservedFor(thread, lock)) return EnterSlowly(thread);
  ++lock.depth;
  return {VMPULSE_RESERVATION_FASTEST};
}

inline vmpulse_reservation_path ExitLock(Thread& thread, Lock& lock) {
  if (!IsReservedFor(thread, lock) || lock.depth == 0) {
    ExitSlowly(thread);
    return VMPULSE_RESERVATION_UNRESERVED;
  }
  --lock.depth;
  return VMPULSE_RESERVATION_FASTEST;
}

}  // namespace example

#endif  // VMPULSE_EXAMPLES_VM_LOCKS_H_

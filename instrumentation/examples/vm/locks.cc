#include "locks.h"

#include <chrono>

#include "statistics.h"

namespace example {
namespace {

Object& Subject(const Thread& thread) { return *thread.top[-1].object(); }

const char* ClassName(const Thread& thread) {
  return thread.vm.program.classes[Subject(thread).class_index].name.c_str();
}

// Returns false if another thread revoked the reservation first. This and WaitToOwn are not
// inlined, so that their counting does not slow down an enter that needs neither.
[[gnu::noinline]] bool Revoke(Thread& thread) {
  bool revoked = false;
  thread.vm.world.Stop([&] {
    Lock& lock = Subject(thread).lock;
    if (lock.reserver == kRevoked) return;
    lock.owner = lock.depth > 0 ? lock.reserver : kNobody;
    lock.reserver = kRevoked;
    revoked = true;
  });
  if (revoked && Counting() != nullptr) {
    vmpulse_add(vmpulse_lock_reservation_revocations_total(ClassName(thread)), 1);
  }
  return revoked;
}

bool TryToOwn(const Thread& thread) {
  Lock& lock = Subject(thread).lock;
  ThreadId owner = kNobody;
  if (!std::atomic_ref(lock.owner).compare_exchange_strong(owner, thread.id) &&
      owner != thread.id) {
    return false;
  }
  ++lock.depth;
  return true;
}

[[gnu::noinline]] void WaitToOwn(Thread& thread) {
  const auto wait = [&] { thread.vm.world.Await([&] { return TryToOwn(thread); }); };
  const Statistics* statistics = Counting();
  if (statistics == nullptr) return wait();  // without reading the clock

  statistics->parks.Add();
  const auto start = std::chrono::steady_clock::now();
  wait();
  const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
  statistics->contention.Observe(waited.count());
  const char* name = ClassName(thread);
  vmpulse_add(vmpulse_monitor_contended_enters_total(name), 1);
  vmpulse_add_fractional(vmpulse_monitor_contended_seconds_total(name), waited.count());
}

}  // namespace

Entry EnterSlowly(Thread& thread) {
  const std::atomic_ref reservation(Subject(thread).lock.reserver);
  ThreadId reserver = reservation.load(std::memory_order_relaxed);
  if (reserver == kNobody && reservation.compare_exchange_strong(reserver, thread.id)) {
    Subject(thread).lock.depth = 1;
    return {VMPULSE_RESERVATION_ANONYMOUS};
  }

  const bool revoked = reserver != kRevoked && Revoke(thread);
  const bool taken = !TryToOwn(thread);
  if (taken) WaitToOwn(thread);
  return {revoked ? VMPULSE_RESERVATION_SLOW_RESERVED : VMPULSE_RESERVATION_UNRESERVED, taken};
}

void ExitSlowly(Thread& thread) {
  Lock& lock = Subject(thread).lock;
  const std::atomic_ref owner(lock.owner);
  if (owner != thread.id) thread.Fail("this thread does not hold the lock");
  if (--lock.depth > 0) return;
  owner = kNobody;
  thread.vm.world.Wake();
}

}  // namespace example

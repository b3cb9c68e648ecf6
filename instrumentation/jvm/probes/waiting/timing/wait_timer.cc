#include "jvm/probes/waiting/timing/wait_timer.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace vmpulse::jvm {

// If the budget has room, the thread reads its stack now, and the wait's time goes to its site
// exactly. Otherwise the wait is left to the poller's samples. Neither depends on how long it
// lasts.
void WaitTimer::Begin(JNIEnv* env, jthread thread, jobject lock, const Beginning& beginning) {
  const Clock::time_point now = Clock::now();
  WaitSlot& slot = slots_.OfThisThread();
  const Wait wait{beginning.kind, beginning.is_pinned};
  std::shared_ptr<const Origin> origin;
  if (ledger_.NeedsOrigin(wait) && walks_.in_events().HasRoom(now)) {
    origin = Walk(env, slot, lock, wait, walks_.in_events());
    if (wait.kind == WaitKind::kPark && origin == origins_.unspecified()) return;
  } else if (wait.kind == WaitKind::kNotification && IsIdleOn(env, lock)) {
    // This is only the second choice, because one monitor can serve for several kinds of wait.
    origin = origins_.unspecified();
  }
  Open(env, slot, thread, lock, beginning, now, std::move(origin));
}

std::optional<double> WaitTimer::End(JNIEnv* env, jobject lock, WaitKind kind) {
  WaitSlot* slot = WaitSlots::ExistingOfThisThread();
  return slot == nullptr ? std::nullopt : Close(env, *slot, lock, kind);
}

void WaitTimer::BeginOnVirtual(JNIEnv* env, jthread thread, jobject lock,
                               const Beginning& beginning) {
  const Clock::time_point now = Clock::now();
  void* stored = nullptr;
  Check(vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored), "GetThreadLocalStorage");
  WaitSlot& slot = stored != nullptr ? *static_cast<WaitSlot*>(stored) : slots_.Take();
  if (vm_.jvmti()->SetThreadLocalStorage(thread, &slot) != JVMTI_ERROR_NONE)
    return slots_.Return(slot);
  std::shared_ptr<const Origin> origin;
  if (ledger_.NeedsOrigin({beginning.kind})) {
    Stack stack(vm_, env);
    origin = origins_.Find(stack, beginning.kind, false);
  }
  Open(env, slot, thread, lock, beginning, now, std::move(origin));
}

std::optional<double> WaitTimer::EndOnVirtual(JNIEnv* env, jthread thread, WaitKind kind) {
  void* stored = nullptr;
  vm_.jvmti()->GetThreadLocalStorage(nullptr, &stored);
  auto* slot = static_cast<WaitSlot*>(stored);
  if (slot == nullptr || slot->wait.kind != kind) return std::nullopt;
  Check(vm_.jvmti()->SetThreadLocalStorage(thread, nullptr), "SetThreadLocalStorage");
  const std::optional<double> seconds = Close(env, *slot, nullptr, kind);
  slots_.Return(*slot);
  return seconds;
}

void WaitTimer::Open(JNIEnv* env, WaitSlot& slot, jthread thread, jobject lock,
                     const Beginning& beginning, Clock::time_point start,
                     std::shared_ptr<const Origin> origin) {
  const bool asks = beginning.lock_class.empty() && ledger_.Times(beginning.kind);
  const auto signature = asks ? vm_.SignatureOf(env, lock) : vm_.Own<char>(nullptr);
  // The search for deadlocks asks for the owner once for each hash. A contended monitor has room
  // for a hash, so taking it changes nothing about how the object is locked.
  jint hash = 0;
  if (beginning.kind == WaitKind::kMonitor) vm_.jvmti()->GetObjectHashCode(lock, &hash);

  const std::lock_guard guard(slot.mutex);
  if (!slot.thread.RefersTo(env, thread)) {
    slot.thread.Reset(env, thread);
    slot.thread_id = 0;
    slot.was_idle_while_blocked = false;
  }
  slot.wait.kind = beginning.kind;
  slot.wait.is_pinned = beginning.is_pinned;
  slot.wait.lock_class = signature ? signature.get() : beginning.lock_class;
  if (origin && IsBlocked(beginning.kind)) slot.last_taker = origin->taker;
  slot.wait.origin = std::move(origin);
  slot.source = beginning.source;
  slot.monitor_hash = hash;
  slot.start = slot.timed_until = start;
  slot.next_check = start + std::chrono::seconds(1);
  slot.owed = {};
  slot.is_sampled = slot.is_earlier = false;
  slot.is_open.store(true, std::memory_order_relaxed);
  // A wait is counted when it begins, so that one which never ends shows too.
  slot.wait.by_class = ledger_.Count(slot.wait, beginning.is_counted ? 1 : 0);
}

// The JVM's events can be unpaired, so the kind is compared.
std::optional<double> WaitTimer::Close(JNIEnv* env, WaitSlot& slot, jobject lock, WaitKind kind) {
  if (!slot.is_open.load(std::memory_order_relaxed)) return std::nullopt;
  const Clock::time_point now = Clock::now();
  {
    const std::lock_guard guard(slot.mutex);
    if (!slot.is_open || slot.wait.kind != kind) return std::nullopt;
    slot.is_open.store(false, std::memory_order_relaxed);
  }
  // The poller changes no wait that is closed.
  if (!slots_.IsCurrent(slot)) return std::nullopt;
  Wait& wait = slot.wait;
  const double rest = std::max(0.0, ToSeconds(now - slot.timed_until));
  ledger_.AddByClass(wait, rest);
  if (wait.origin && !slot.is_sampled) ledger_.AddByOrigin(wait, {rest});
  if (slot.owed.seconds > 0) {
    // The stack is still that of the wait.
    wait.origin = Walk(env, slot, lock, wait, walks_.for_samples());
    ledger_.AddByOrigin(wait, slot.owed);
  }
  return ToSeconds(now - slot.start);
}

std::shared_ptr<const Origin> WaitTimer::Walk(JNIEnv* env, WaitSlot& slot, jobject lock,
                                              const Wait& wait, TimeBudget& budget) const {
  const CpuCharge charge(budget);
  const int rule_version = origins_.rule_version();
  Stack stack(vm_, env);
  std::shared_ptr<const Origin> origin = origins_.Find(stack, wait.kind, wait.is_pinned);
  if (IsBlocked(wait.kind)) slot.was_idle_while_blocked = origin->is_idle_while_blocked;
  if (origin == origins_.unspecified() && lock != nullptr) {
    slot.idle_blocker.Reset(env, lock);
    slot.idle_rule_version = rule_version;
  }
  return origin;
}

}  // namespace vmpulse::jvm

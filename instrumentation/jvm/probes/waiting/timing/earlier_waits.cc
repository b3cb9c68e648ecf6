#include "jvm/probes/waiting/timing/earlier_waits.h"

#include <iterator>
#include <mutex>
#include <utility>
#include <vector>

namespace vmpulse::jvm {

void EarlierWaits::Find(Java& java, Clock::time_point now) {
  Update(java);  // A thread may have an entry from before its probe was switched off.
  Java frame(vm_, java.env());
  JNIEnv* env = java.env();
  for (jthread thread : reader_.RunningThreads(frame)) {
    const ThreadState state = reader_.Read(frame, thread);
    if (!state.wait || state.is_unmounted) continue;
    Wait wait{*state.wait, state.is_pinned};
    const Source source =
        IsOnMonitor(wait.kind) ? Source::kMonitorEvents : slots_.SourceOfPark(wait.kind);
    const jlong id = reader_.Id(env, thread);
    if (!slots_.IsOn(source) || entries_.contains(id)) continue;
    if (!IsBlocked(wait.kind) && !ledger_.NeedsOrigin(wait)) continue;
    if (wait.kind == WaitKind::kLock) wait.lock_class = vm_.SignatureOf(env, state.blocker).get();
    // The samples of all threads count a monitor's pinned waiters.
    if (IsOnMonitor(wait.kind)) wait.is_pinned = false;

    WaitSlot& slot = slots_.Take();
    Entry& entry = entries_[id];
    entry.slot = &slot;
    entry.blocker.Reset(env, state.blocker);
    const std::lock_guard lock(slot.mutex);
    slot.thread.Reset(env, thread);
    slot.thread_id = id;
    slot.wait = std::move(wait);
    slot.source = source;
    slot.monitor_hash = 0;
    slot.start = slot.timed_until = now;
    slot.next_check = Clock::time_point::max();
    slot.owed = {};
    slot.is_sampled = false;
    slot.is_earlier = true;
    slot.is_open = true;
  }
}

void EarlierWaits::Update(Java& java) {
  if (entries_.empty()) return;
  JNIEnv* env = java.env();
  // A thread that has a wait in a slot of its own, or has had one since, is not in an earlier one.
  std::vector<jlong> ended;
  slots_.ForEach(false, [&](WaitSlot& slot) {
    if (slot.is_earlier) return;
    if (slot.thread_id == 0) {
      jthread thread = slot.thread.Get(env);
      if (thread == nullptr) return;
      slot.thread_id = reader_.Id(env, thread);
      env->DeleteLocalRef(thread);
    }
    const auto entry = entries_.find(slot.thread_id);
    if (entry == entries_.end()) return;
    if ((slot.is_open && slots_.IsCurrent(slot)) || slot.start >= entry->second.slot->start) {
      ended.push_back(slot.thread_id);
    }
  });
  for (const jlong id : ended) {
    if (const auto entry = entries_.find(id); entry != entries_.end()) Drop(env, entry);
  }
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    entry = IsStillWaiting(java, entry->second) ? std::next(entry) : Drop(env, entry);
  }
}

bool EarlierWaits::IsStillWaiting(Java& java, const Entry& entry) {
  const WaitSlot& slot = *entry.slot;
  const Wait& wait = slot.wait;
  const bool is_idle =
      wait.origin && !wait.origin->is_work && !wait.is_pinned && !IsBlocked(wait.kind);
  if (!slot.is_open || is_idle || !slots_.IsCurrent(slot)) return false;
  Java frame(vm_, java.env());
  jthread thread = slot.thread.Get(java.env());
  if (thread == nullptr) return false;
  const ThreadState state = reader_.Read(frame, thread);
  return state.wait == wait.kind && !state.is_unmounted &&
         (state.blocker == nullptr || entry.blocker.RefersTo(java.env(), state.blocker));
}

EarlierWaits::Entries::iterator EarlierWaits::Drop(JNIEnv* env, Entries::iterator entry) {
  entry->second.blocker.Reset(env);
  slots_.Return(*entry->second.slot);
  return entries_.erase(entry);
}

}  // namespace vmpulse::jvm

#include "jvm/probes/waiting/park_hook.h"

#include "jvm/hotspot/unsafe.h"

namespace vmpulse::jvm {

ParkHook::ParkHook(Context& context)
    : vm_(context.vm),
      virtual_threads_(context.virtual_threads),
      waits_(context.Shared<Waits>()),
      wrapper_(context.events, context.binds, reinterpret_cast<void*>(WrappedPark)) {
  instance = this;
}

void ParkHook::Install(Java& java) {
  waits_.inspector.threads.StartForLocks(java);
  if (jdk_park_ == nullptr) jdk_park_ = reinterpret_cast<Park>(UnsafeCode(vm_, java, "park"));
  wrapper_.Install(java, UnsafeClass(vm_, java),
                   {"park", "(ZJ)V", reinterpret_cast<void*>(PlainPark)});
}

void ParkHook::Update() {
  const bool times_locks = waits_.ledger.IsOn(Feature::kLocks);
  const bool times_others =
      waits_.ledger.IsOn(Feature::kResourceWaits) || waits_.ledger.IsOn(Feature::kVirtualThreads);
  waits_.Switch(Source::kLockParks, times_locks);
  waits_.Switch(Source::kOtherParks, times_others);
  is_on_ = times_locks || times_others;
}

// Most parks are those of a worker that waits for its next task, so they are let through first.
std::optional<ParkHook::Parking> ParkHook::BeforePark(JNIEnv* env) {
  jthread thread = nullptr;
  vm_.jvmti()->GetCurrentThread(&thread);
  if (thread == nullptr) return std::nullopt;
  const ThreadReader& reader = waits_.inspector.threads;
  jobject blocker = reader.Blocker(env, thread);
  const bool is_pinned = virtual_threads_.is_in_use() && virtual_threads_.IsVirtual(env, thread);
  if (!is_pinned && (blocker == nullptr || waits_.timer.IsIdleOn(env, blocker)))
    return std::nullopt;

  const auto [kind, lock_class] =
      blocker == nullptr ? ThreadReader::Park{WaitKind::kSleep} : reader.Classify(env, blocker);
  if (!waits_.ledger.Times(kind) && !waits_.ledger.NeedsOrigin({kind, is_pinned}))
    return std::nullopt;
  // A virtual thread parks its carrier only after it has tried to unmount. Where that is an event,
  // the wait was counted then.
  const bool is_counted = !is_pinned || !waits_.slots.IsOn(Source::kMountEvents);
  waits_.timer.Begin(env, thread, blocker,
                     {waits_.slots.SourceOfPark(kind), kind, is_pinned, is_counted, lock_class});
  return Parking{blocker, kind};
}

void ParkHook::PlainPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
  instance->jdk_park_(env, unsafe, is_absolute, time);
}

void ParkHook::WrappedPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
  static constinit thread_local ReentryGuard reentry;
  if (!reentry.Enter()) return PlainPark(env, unsafe, is_absolute, time);
  std::optional<Parking> parking;
  if (instance->is_on_) UnlessAgentWork([&] { parking = instance->BeforePark(env); });
  reinterpret_cast<Park>(instance->wrapper_.next())(env, unsafe, is_absolute, time);
  if (parking)
    IgnoreErrors([&] { instance->waits_.timer.End(env, parking->blocker, parking->kind); });
  reentry.Leave();
}

}  // namespace vmpulse::jvm

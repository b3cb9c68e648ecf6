// Time blocked on the locks of java.util.concurrent. A platform thread blocks in Unsafe.park, which
// this probe wraps. A virtual thread blocks by unmounting from its carrier.
#include <vmpulse/catalog.h>

#include <cstring>
#include <span>
#include <vector>

#include "jvm/hotspot/bound_code.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/base/probe.h"
#include "jvm/probes/locking/blocking_timer.h"

namespace vmpulse::jvm {
namespace {

using Park = void (*)(JNIEnv*, jobject, jboolean, jlong);

constexpr std::array kLockClasses = {"java/util/concurrent/locks/ReentrantLock$Sync",
                                     "java/util/concurrent/locks/ReentrantReadWriteLock$Sync",
                                     "java/util/concurrent/locks/StampedLock"};

class LocksProbe : public Probe {
 public:
  explicit LocksProbe(Context& context)
      : vm_(context.vm),
        timer_(context.Shared<BlockingTimer>()),
        parks_(context.NewCap(), vmpulse_lock_parks_total, vmpulse_lock_park_seconds_total),
        wrapper_(context.events, context.binds, reinterpret_cast<void*>(WrappedPark)),
        on_mount_(context.mounts.mount.AddListener([this](JNIEnv* env, jthread thread) {
          UnlessAgentWork([&] { OnMount(env, thread); });
        })),
        on_unmount_(context.mounts.unmount.AddListener([this](JNIEnv* env, jthread thread) {
          UnlessAgentWork([&] { OnUnmount(env, thread); });
        })) {
    instance = this;
  }

  bool Start(Java& java) override {
    if (IsOn()) return true;
    if (jdk_park_ == nullptr) LookUp(java);
    wrapper_.Install(java, UnsafeClass(vm_, java),
                     {"park", "(ZJ)V", reinterpret_cast<void*>(PlainPark)});
    ListenToVirtualThreads(true);
    since_ = Clock::now();
    return true;
  }

  void Stop(Java& /*java*/) override {
    since_ = Clock::time_point::max();
    ListenToVirtualThreads(false);
  }

 private:
  [[nodiscard]] bool IsOn() const { return since_.load() != Clock::time_point::max(); }

  void LookUp(Java& java) {
    timer_.Start(java);
    blocker_ = java.Field(java.Class("java/lang/Thread"), "parkBlocker", "Ljava/lang/Object;");
    ownable_ = java.NewGlobal(java.Class("java/util/concurrent/locks/AbstractOwnableSynchronizer"));
    owner_ = java.Field(ownable_, "exclusiveOwnerThread", "Ljava/lang/Thread;");
    for (const char* name : kLockClasses) {
      lock_classes_.push_back(java.NewGlobal(java.LoadClass(name)));
    }
    FindJdkPark(java);
  }

  // The JVM does not export the code of Unsafe.park. So Unsafe.registerNatives is called again,
  // while this thread has a JNI table whose RegisterNatives only records the address.
  void FindJdkPark(Java& java) {
    jclass unsafe = UnsafeClass(vm_, java);
    const auto table = vm_.JniFunctions();
    table->RegisterNatives = [](JNIEnv*, jclass, const JNINativeMethod* methods,
                                jint count) -> jint {
      for (const JNINativeMethod& method : std::span(methods, static_cast<size_t>(count))) {
        if (strcmp(method.name, "park") == 0)
          instance->jdk_park_ = reinterpret_cast<Park>(method.fnPtr);
      }
      return JNI_OK;
    };
    const ScopedJniTable patched(java.env(), *table);
    java.CallStatic<void>(unsafe, "registerNatives", "()V");
    if (jdk_park_ == nullptr) throw Error(Reason::kUnavailable, "Unsafe.park was not found");
  }

  void ListenToVirtualThreads(bool is_on) const {
    if (vm_.version() < 21) return;
    on_mount_.SetEnabled(is_on);
    on_unmount_.SetEnabled(is_on);
  }

  // Conditions, latches, futures and pools also park threads, but those are idle, not blocked.
  // Unlike a lock, such a blocker has no owning thread.
  bool IsLock(JNIEnv* env, jobject blocker) const {
    if (env->IsInstanceOf(blocker, ownable_) == JNI_FALSE) {
      return env->IsInstanceOf(blocker, lock_classes_.back()) == JNI_TRUE;
    }
    for (jclass type : lock_classes_) {
      if (env->IsInstanceOf(blocker, type) == JNI_TRUE) return true;
    }
    return env->GetObjectField(blocker, owner_) != nullptr;
  }

  std::optional<BlockedPeriod> Begin(JNIEnv* env, jthread thread) {
    jobject blocker = env->GetObjectField(thread, blocker_);
    if (blocker == nullptr || !IsLock(env, blocker)) return std::nullopt;
    return BlockedPeriod{BlockedPeriod::Kind::kPark, Clock::now(),
                         timer_.ClassOf(env, blocker, parks_), timer_.Site(env, thread)};
  }

  std::optional<BlockedPeriod> BeforePark(JNIEnv* env) {
    jthread thread = nullptr;
    vm_.jvmti()->GetCurrentThread(&thread);
    std::optional<BlockedPeriod> period = thread == nullptr ? std::nullopt : Begin(env, thread);
    // A virtual thread parks its carrier only after it has tried to unmount, and it was counted
    // then.
    if (period && !timer_.IsVirtual(env, thread)) parks_.Count(period->by_class);
    return period;
  }

  static void JNICALL PlainPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
    instance->jdk_park_(env, unsafe, is_absolute, time);
  }

  static void JNICALL WrappedPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
    static constinit thread_local ReentryGuard reentry;
    if (!reentry.Enter()) return PlainPark(env, unsafe, is_absolute, time);
    std::optional<BlockedPeriod> period;
    if (instance->IsOn()) UnlessAgentWork([&] { period = instance->BeforePark(env); });
    reinterpret_cast<Park>(instance->wrapper_.next())(env, unsafe, is_absolute, time);
    if (period) period->Finish();
    reentry.Leave();
  }

  void OnUnmount(JNIEnv* env, jthread thread) {
    const std::optional<BlockedPeriod> period = Begin(env, thread);
    if (!period) return;
    parks_.Count(period->by_class);
    timer_.Store(env, thread, *period);
  }

  void OnMount(JNIEnv* env, jthread thread) const {
    if (const auto period = timer_.TakeStored(env, thread, BlockedPeriod::Kind::kPark, since_))
      period->Finish();
  }

  static inline LocksProbe* instance = nullptr;
  const Vm& vm_;
  BlockingTimer& timer_;
  TimedFamilies parks_;
  MethodWrapper wrapper_;
  Listener& on_mount_;
  Listener& on_unmount_;
  Park jdk_park_ = nullptr;
  jfieldID blocker_ = nullptr;
  jclass ownable_ = nullptr;
  jfieldID owner_ = nullptr;
  std::vector<jclass> lock_classes_;
  std::atomic<Clock::time_point> since_ = Clock::time_point::max();
};

}  // namespace

std::unique_ptr<Probe> MakeLocksProbe(Context& context) {
  return std::make_unique<LocksProbe>(context);
}

}  // namespace vmpulse::jvm

// Time blocked on the locks of java.util.concurrent. A platform thread blocks in Unsafe.park, which
// is wrapped, and a virtual one by leaving its carrier.
#include <vmpulse/catalog.h>

#include <cstdarg>
#include <cstring>
#include <span>
#include <vector>

#include "jvm/failure.h"
#include "jvm/probes/mount_events.h"
#include "jvm/probes/probe.h"

namespace vmpulse::jvm {
namespace {

using Park = void (*)(JNIEnv*, jobject, jboolean, jlong);

constexpr std::array kLockClasses = {"java/util/concurrent/locks/ReentrantLock$Sync",
                                     "java/util/concurrent/locks/ReentrantReadWriteLock$Sync",
                                     "java/util/concurrent/locks/StampedLock"};

class Locks : public Probe {
 public:
  explicit Locks(Context& context)
      : vm_(context.vm),
        binds_(context.binds),
        blocking_(context.blocking),
        parks_(context.NewCap(), vmpulse_lock_parks_total, vmpulse_lock_park_seconds_total) {
    instance = this;
  }

  bool Start(Java& java) override {
    if (IsOn()) return true;
    if (jdk_park_ == nullptr) LookUp(java);
    binds_.Wrap(java, UnsafeClass(java), {"park", "(ZJ)V", reinterpret_cast<void*>(PlainPark)},
                wrapper_);
    ListenToVirtualThreads(true);
    since_ = Clock::now();
    return true;
  }

  void Stop(Java& /*java*/) override {
    since_ = Episode::Time::max();
    ListenToVirtualThreads(false);
  }

 private:
  [[nodiscard]] bool IsOn() const { return since_.load() != Episode::Time::max(); }

  jclass UnsafeClass(Java& java) const {
    return java.Class(vm_.version() > 8 ? "jdk/internal/misc/Unsafe" : "sun/misc/Unsafe");
  }

  void LookUp(Java& java) {
    blocking_.Start(java);
    blocker_ = java.Field(java.Class("java/lang/Thread"), "parkBlocker", "Ljava/lang/Object;");
    ownable_ = java.Keep(java.Class("java/util/concurrent/locks/AbstractOwnableSynchronizer"));
    owner_ = java.Field(ownable_, "exclusiveOwnerThread", "Ljava/lang/Thread;");
    for (const char* name : kLockClasses) lock_classes_.push_back(java.Keep(java.Class(name)));
    FindJdkPark(java);
  }

  // The JVM does not export it. So Unsafe is asked to register its natives again, while this one
  // thread has a JNI table in which that only shows them to us.
  void FindJdkPark(Java& java) {
    jclass unsafe = UnsafeClass(java);
    const auto table = vm_.JniFunctions();
    table->RegisterNatives = [](JNIEnv*, jclass, const JNINativeMethod* methods,
                                jint count) -> jint {
      for (const JNINativeMethod& method : std::span(methods, static_cast<size_t>(count))) {
        if (strcmp(method.name, "park") == 0)
          instance->jdk_park_ = reinterpret_cast<Park>(method.fnPtr);
      }
      return JNI_OK;
    };
    const PrivateTable patched(java.env(), *table);
    java.CallStatic<void>(unsafe, "registerNatives", "()V");
    if (jdk_park_ == nullptr) throw Failure(Reason::kUnavailable, "Unsafe.park was not found");
  }

  void ListenToVirtualThreads(bool is_on) const {
    if (vm_.version() >= 21) ListenToMounts(vm_, OnMountEvent<false>, OnMountEvent<true>, is_on);
  }

  // Conditions, latches, futures and pools park idle threads. They have no owner.
  bool IsLock(JNIEnv* env, jobject blocker) const {
    if (env->IsInstanceOf(blocker, ownable_) == JNI_FALSE) {
      return env->IsInstanceOf(blocker, lock_classes_.back()) == JNI_TRUE;
    }
    for (jclass type : lock_classes_) {
      if (env->IsInstanceOf(blocker, type) == JNI_TRUE) return true;
    }
    return env->GetObjectField(blocker, owner_) != nullptr;
  }

  std::optional<Episode> Begin(JNIEnv* env, jthread thread) {
    jobject blocker = env->GetObjectField(thread, blocker_);
    if (blocker == nullptr || !IsLock(env, blocker)) return std::nullopt;
    return Episode{Episode::Kind::kPark, Clock::now(), blocking_.ClassOf(env, blocker, parks_),
                   blocking_.Site(env, thread)};
  }

  std::optional<Episode> BeforePark(JNIEnv* env) {
    jthread thread = nullptr;
    vm_.jvmti()->GetCurrentThread(&thread);
    std::optional<Episode> episode = thread == nullptr ? std::nullopt : Begin(env, thread);
    // A virtual thread parks its carrier only after it has tried to leave it, and was counted then.
    if (episode && !blocking_.IsVirtual(env, thread)) parks_.Count(episode->by_class);
    return episode;
  }

  static void JNICALL PlainPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
    instance->jdk_park_(env, unsafe, is_absolute, time);
  }

  static void JNICALL WrappedPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time) {
    static constinit thread_local Reentry reentry;
    if (!reentry.Enter()) return PlainPark(env, unsafe, is_absolute, time);
    std::optional<Episode> episode;
    if (instance->IsOn()) OnEvent([&] { episode = instance->BeforePark(env); });
    reinterpret_cast<Park>(instance->wrapper_.next.load())(env, unsafe, is_absolute, time);
    if (episode) episode->Settle();
    reentry.Leave();
  }

  template <bool kIsMount>
  static void JNICALL OnMountEvent(jvmtiEnv* jvmti, ...) {
    va_list arguments;
    va_start(arguments, jvmti);
    JNIEnv* env = va_arg(arguments, JNIEnv*);
    jthread thread = va_arg(arguments, jthread);
    va_end(arguments);
    OnEvent([&] { kIsMount ? instance->OnMount(env, thread) : instance->OnUnmount(env, thread); });
  }

  void OnUnmount(JNIEnv* env, jthread thread) {
    const std::optional<Episode> episode = Begin(env, thread);
    if (!episode) return;
    parks_.Count(episode->by_class);
    blocking_.Keep(env, thread, *episode);
  }

  void OnMount(JNIEnv* env, jthread thread) const {
    if (const auto episode = blocking_.Take(env, thread, Episode::Kind::kPark, since_))
      episode->Settle();
  }

  static inline Locks* instance = nullptr;
  const Vm& vm_;
  BindEvents& binds_;
  Blocking& blocking_;
  Ledger parks_;
  Wrapper wrapper_{reinterpret_cast<void*>(WrappedPark)};
  Park jdk_park_ = nullptr;
  jfieldID blocker_ = nullptr;
  jclass ownable_ = nullptr;
  jfieldID owner_ = nullptr;
  std::vector<jclass> lock_classes_;
  std::atomic<Episode::Time> since_ = Episode::Time::max();
};

}  // namespace

std::unique_ptr<Probe> MakeLocks(Context& context) { return std::make_unique<Locks>(context); }

}  // namespace vmpulse::jvm

// Times the threads that park. A platform thread parks in Unsafe.park, which this class wraps, and
// so does a virtual thread that is pinned.
#ifndef VMPULSE_JVM_PROBES_WAITING_PARK_HOOK_H_
#define VMPULSE_JVM_PROBES_WAITING_PARK_HOOK_H_

#include <jvmti.h>

#include <atomic>
#include <optional>

#include "jvm/probes/waiting/timing/waits.h"

namespace vmpulse::jvm {

// The probes `locks`, `resource_waits` and `virtual_threads` share the one object of this class.
class ParkHook {
 public:
  explicit ParkHook(Context& context);

  // Installs the wrapper for the rest of the JVM's life. Throws Error.
  void Install(Java& java);

  // Times the parks that the probes which are on now need.
  void Update();

 private:
  using Park = void (*)(JNIEnv*, jobject, jboolean, jlong);

  struct Parking {
    jobject blocker;
    WaitKind kind;
  };

  std::optional<Parking> BeforePark(JNIEnv* env);
  static void JNICALL PlainPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time);
  static void JNICALL WrappedPark(JNIEnv* env, jobject unsafe, jboolean is_absolute, jlong time);

  static inline ParkHook* instance = nullptr;
  const Vm& vm_;
  const VirtualThreadUse& virtual_threads_;
  Waits& waits_;
  MethodWrapper wrapper_;
  Park jdk_park_ = nullptr;
  std::atomic<bool> is_on_ = false;
};

// The base class of those probes.
class ParkingProbe : public WaitingProbe {
 public:
  ParkingProbe(Context& context, Feature feature)
      : WaitingProbe(context, feature), hook_(context.Shared<ParkHook>()) {}

  bool Start(Java& java) override {
    hook_.Install(java);
    WaitingProbe::Start(java);
    hook_.Update();
    return true;
  }

  void Stop(Java& java) override {
    WaitingProbe::Stop(java);
    hook_.Update();
  }

 private:
  ParkHook& hook_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_PARK_HOOK_H_

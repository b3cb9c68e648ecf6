// Time blocked on the locks of java.util.concurrent. A virtual thread blocks by leaving its
// carrier, which this probe listens to only with virtual_threads=exact.
#include "jvm/probes/waiting/park_hook.h"

namespace vmpulse::jvm {
namespace {

class LocksProbe : public ParkingProbe {
 public:
  explicit LocksProbe(Context& context)
      : ParkingProbe(context, Feature::kLocks),
        on_mount_(context.mounts.mount.AddListener([this](JNIEnv* env, jthread thread) {
          UnlessAgentWork([&] { waits_.timer.EndOnVirtual(env, thread, WaitKind::kLock); });
        })),
        on_unmount_(context.mounts.unmount.AddListener([this](JNIEnv* env, jthread thread) {
          UnlessAgentWork([&] { OnUnmount(env, thread); });
        })) {}

  bool Start(Java& java) override {
    waits_.inspector.threads.StartForLocks(java);
    ListenToVirtualThreads(context_.options.has_exact_virtual_threads);
    return ParkingProbe::Start(java);
  }

  void Stop(Java& java) override {
    ParkingProbe::Stop(java);
    ListenToVirtualThreads(false);
  }

 private:
  // The event that ends a wait is enabled first, so that no wait is left open.
  void ListenToVirtualThreads(bool is_on) const {
    if (context_.vm.version() < 21) return;
    on_mount_.SetEnabled(is_on);
    waits_.Switch(Source::kMountEvents, is_on);
    on_unmount_.SetEnabled(is_on);
  }

  void OnUnmount(JNIEnv* env, jthread thread) const {
    const ThreadReader& reader = waits_.inspector.threads;
    jobject blocker = reader.Blocker(env, thread);
    if (blocker == nullptr || reader.Classify(env, blocker).kind != WaitKind::kLock) return;
    waits_.timer.BeginOnVirtual(env, thread, blocker, {Source::kMountEvents, WaitKind::kLock});
  }

  Listener& on_mount_;
  Listener& on_unmount_;
};

}  // namespace

std::unique_ptr<Probe> MakeLocksProbe(Context& context) {
  return std::make_unique<LocksProbe>(context);
}

}  // namespace vmpulse::jvm

// The JVM's allocation sampler, which only one agent can hold at a time. A profiler that asks for
// it gets it, even while this agent is using it.
#ifndef VMPULSE_JVM_PROBES_MEMORY_ALLOCATION_SAMPLER_H_
#define VMPULSE_JVM_PROBES_MEMORY_ALLOCATION_SAMPLER_H_

#include <jvmti.h>

#include <atomic>
#include <mutex>

#include "jvm/jvmti/event.h"
#include "jvm/jvmti/vm.h"
#include "jvm/probes/base/wakeup.h"

namespace vmpulse::jvm {

// A process has one object of this class, which is never destroyed. Thread-safe.
class AllocationSampler {
 public:
  // `on_sample` is enabled while the sampler is held. `wakeup` is notified when it is given away.
  AllocationSampler(const Vm& vm, Listener& on_sample, Wakeup& wakeup)
      : vm_(vm), on_sample_(on_sample), wakeup_(wakeup) {}

  // Takes the sampler, or changes its interval. Returns false if another agent has it. These two
  // throw Error.
  bool Take(jint interval_bytes);
  void Release();

  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  static jvmtiError JNICALL AddCapabilities(jvmtiEnv* caller, const jvmtiCapabilities* wanted);
  static jvmtiError JNICALL GetPotentialCapabilities(jvmtiEnv* caller, jvmtiCapabilities* result);

  void HookRequests();
  void ReleaseLocked();

  static inline AllocationSampler* instance = nullptr;
  const Vm& vm_;
  Listener& on_sample_;
  Wakeup& wakeup_;
  std::mutex mutex_;
  std::atomic<bool> is_held_ = false;
  decltype(jvmtiInterface_1_::AddCapabilities) next_add_ = nullptr;
  decltype(jvmtiInterface_1_::GetPotentialCapabilities) next_get_potential_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_MEMORY_ALLOCATION_SAMPLER_H_

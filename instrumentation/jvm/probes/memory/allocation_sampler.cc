#include "jvm/probes/memory/allocation_sampler.h"

namespace vmpulse::jvm {
namespace {

constexpr jvmtiCapabilities kSampling = {.can_generate_sampled_object_alloc_events = 1};

}  // namespace

bool AllocationSampler::Take(jint interval_bytes) {
  const std::lock_guard lock(mutex_);
  if (instance == nullptr) HookRequests();
  if (!vm_.TryAcquire(kSampling)) return false;
  is_held_ = true;
  Check(vm_.jvmti()->SetHeapSamplingInterval(interval_bytes), "SetHeapSamplingInterval");
  on_sample_.SetEnabled(true);
  return true;
}

void AllocationSampler::Release() {
  const std::lock_guard lock(mutex_);
  ReleaseLocked();
}

void AllocationSampler::ReleaseLocked() {
  if (!is_held_.exchange(false)) return;
  on_sample_.SetEnabled(false);
  Check(vm_.jvmti()->RelinquishCapabilities(&kSampling), "RelinquishCapabilities");
}

// JVMTI has no event for another agent's request. But HotSpot gives all agents the same table of
// functions, which is writable.
void AllocationSampler::HookRequests() {
  auto* table = const_cast<jvmtiInterface_1_*>(vm_.jvmti()->functions);
  instance = this;
  next_add_ = table->AddCapabilities;
  next_get_potential_ = table->GetPotentialCapabilities;
  __atomic_store_n(&table->AddCapabilities, &AddCapabilities, __ATOMIC_RELEASE);
  __atomic_store_n(&table->GetPotentialCapabilities, &GetPotentialCapabilities, __ATOMIC_RELEASE);
}

// The lock is held throughout, so that Take cannot come between the release and the request.
jvmtiError AllocationSampler::AddCapabilities(jvmtiEnv* caller, const jvmtiCapabilities* wanted) {
  AllocationSampler& self = *instance;
  if (caller == self.vm_.jvmti() || wanted == nullptr ||
      wanted->can_generate_sampled_object_alloc_events == 0) {
    return self.next_add_(caller, wanted);
  }
  const std::lock_guard lock(self.mutex_);
  IgnoreErrors([&self] { self.ReleaseLocked(); });
  self.wakeup_.Notify();
  return self.next_add_(caller, wanted);
}

jvmtiError AllocationSampler::GetPotentialCapabilities(jvmtiEnv* caller,
                                                       jvmtiCapabilities* result) {
  const jvmtiError error = instance->next_get_potential_(caller, result);
  if (error == JVMTI_ERROR_NONE && instance->is_held_) {
    result->can_generate_sampled_object_alloc_events = 1;
  }
  return error;
}

}  // namespace vmpulse::jvm

// Finds the place of some of the samples that the probe `allocation` gets, for other probes.
#ifndef VMPULSE_JVM_PROBES_MEMORY_PLACED_SAMPLES_H_
#define VMPULSE_JVM_PROBES_MEMORY_PLACED_SAMPLES_H_

#include <jni.h>

#include <atomic>
#include <string_view>

#include "jvm/jvmti/event.h"
#include "jvm/probes/base/context.h"
#include "jvm/stacks/walk_sampler.h"

namespace vmpulse::jvm {

// An object that the calling thread has just allocated.
struct AllocationSample {
  JNIEnv* env;
  jobject object;
  std::string_view signature;  // That of its class.
  double size;
  double bytes;  // The allocation that it stands for.
};

// Thread-safe.
class PlacedSamples {
 public:
  explicit PlacedSamples(Context& context) : context_(context) {}

  // Whether the probe `allocation` can run. If it cannot, and the user has named the other probe,
  // this throws Error.
  [[nodiscard]] bool CanSupply(const ProbeSpec& other) const;

  void Offer(AllocationSample sample);

  Event<const AllocationSample&, const Place&> event{[this](bool is_on) { is_wanted_ = is_on; }};

 private:
  Context& context_;
  WalkSampler sampler_{context_.walks, 0.15};
  std::atomic<bool> is_wanted_ = false;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_MEMORY_PLACED_SAMPLES_H_

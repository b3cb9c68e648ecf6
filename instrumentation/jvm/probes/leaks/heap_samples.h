// The allocated objects that the agent follows through weak references.
#ifndef VMPULSE_JVM_PROBES_LEAKS_HEAP_SAMPLES_H_
#define VMPULSE_JVM_PROBES_LEAKS_HEAP_SAMPLES_H_

#include <jni.h>

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "jvm/stacks/time_budget.h"

namespace vmpulse::jvm {

struct HeapSample {
  // G1 and ZGC free a dead array of this size at the next young collection, unless a weak reference
  // points to it.
  static constexpr double kLargeSize = 256 << 10;

  jweak object = nullptr;
  double size = 0;
  double bytes = 0;  // The allocation that it stands for.
  Clock::time_point birth;
  std::string labels;
  bool is_record = false;  // Whether it is larger than any earlier object with these labels.
};

// Where a method drops live samples, it does so at random, and the others then stand for more. Not
// thread-safe.
class HeapSamples {
 public:
  void Add(HeapSample sample) { samples_.push_back(std::move(sample)); }
  [[nodiscard]] size_t size() const { return samples_.size(); }

  void DropAll(JNIEnv* env);
  void DropCollected(JNIEnv* env);
  void KeepAbout(JNIEnv* env, size_t count);

  // If the large objects that were born since that time add up to over twice `size`, this keeps
  // about `size` of them. Each set of labels gets the same part, so that one site's garbage does
  // not hide another's leak. The latest record of each set is spared, because a buffer that keeps
  // growing would otherwise never be seen.
  void LimitLarge(JNIEnv* env, Clock::time_point since, double size);

  // Returns the bytes of the samples that were born before that time, by labels.
  [[nodiscard]] std::map<std::string, double> BytesBefore(Clock::time_point time) const;

 private:
  template <typename Predicate>
  void DropIf(JNIEnv* env, Predicate should_drop);

  std::vector<HeapSample> samples_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_LEAKS_HEAP_SAMPLES_H_

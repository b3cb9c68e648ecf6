// Reads the sets that ConcurrentHashMap.newKeySet returns, while other threads change them. It
// takes no lock, and allocates nothing on the heap.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_SET_SAMPLER_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_SET_SAMPLER_H_

#include <jni.h>

#include <functional>

#include "jvm/jvmti/java_calls.h"
#include "jvm/probes/base/random.h"

namespace vmpulse::jvm {

// Only the poller may use this class. Its methods throw Error.
class SetSampler {
 public:
  // `member` is a local reference that the function must delete unless it keeps it. `weight` is how
  // many members it stands for.
  using Visit = std::function<void(jobject member, jint hash, double weight)>;

  explicit SetSampler(Random& random) : random_(random) {}

  jint Size(Java& java, jobject set);

  // Visits every member of a small set, and a random sample of about `limit` of a larger one.
  void Sample(Java& java, jobject set, jint limit, const Visit& visit);

 private:
  void Start(Java& java);
  void VisitBin(JNIEnv* env, jobject table, jint index, double weight, const Visit& visit) const;

  Random& random_;
  jmethodID size_ = nullptr;
  jfieldID map_ = nullptr;
  jfieldID table_ = nullptr;
  jfieldID hash_ = nullptr;
  jfieldID key_ = nullptr;
  jfieldID next_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_SET_SAMPLER_H_

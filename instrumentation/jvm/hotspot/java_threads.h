// Lists the JVM's threads. That runs no Java code, and stops no thread.
#ifndef VMPULSE_JVM_HOTSPOT_JAVA_THREADS_H_
#define VMPULSE_JVM_HOTSPOT_JAVA_THREADS_H_

#include <jvmti.h>

#include <vector>

#include "jvm/hotspot/virtual_thread_use.h"
#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// References in results are local ones. Only the poller may call the methods that take a Java,
// which throw Error. Any thread may call the others, once FindFields has returned.
class JavaThreads {
 public:
  JavaThreads(const Vm& vm, const VirtualThreadUse& virtual_threads)
      : vm_(vm), virtual_threads_(virtual_threads) {}

  // The JDK must be one that the agent knows. This loads no class.
  void FindFields(Java& java);
  [[nodiscard]] bool is_started() const { return id_ != nullptr; }

  [[nodiscard]] jlong Id(JNIEnv* env, jthread thread) const {
    return env->GetLongField(thread, id_);
  }

  std::vector<jthread> PlatformThreads(Java& java) const;
  // Returns the virtual thread that a carrier runs, or else the thread itself.
  jthread Mounted(Java& java, jthread thread);

 protected:
  const Vm& vm_;
  const VirtualThreadUse& virtual_threads_;

 private:
  jfieldID id_ = nullptr;
  jfieldID continuation_ = nullptr;
  jfieldID target_ = nullptr;
  jfieldID thread_of_target_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_JAVA_THREADS_H_

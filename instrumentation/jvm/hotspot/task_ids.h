// Finds the kernel's id of a Java thread, which JVMTI does not tell.
#ifndef VMPULSE_JVM_HOTSPOT_TASK_IDS_H_
#define VMPULSE_JVM_HOTSPOT_TASK_IDS_H_

#include <jvmti.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "jvm/hotspot/debugger_tables.h"
#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

class TaskIds {
 public:
  // Throws Error.
  explicit TaskIds(Java& java);

  // Takes a platform thread. Returns nothing if it has ended.
  std::optional<pid_t> Of(JNIEnv* env, jthread thread) const;

 private:
  CheckedMemory memory_;
  jfieldID address_;  // That of HotSpot's JavaThread.
  uintptr_t os_thread_offset_ = 0;
  uintptr_t id_offset_ = 0;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_HOTSPOT_TASK_IDS_H_

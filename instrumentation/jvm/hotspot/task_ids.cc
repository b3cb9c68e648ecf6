#include "jvm/hotspot/task_ids.h"

namespace vmpulse::jvm {

TaskIds::TaskIds(Java& java) : address_(java.Field(java.Class("java/lang/Thread"), "eetop", "J")) {
  const DebuggerTable fields("Struct");
  id_offset_ = fields.Find("OSThread", "_thread_id", "Offset");
  try {
    os_thread_offset_ = fields.Find("JavaThread", "_osthread", "Offset");
  } catch (const Error&) {
    os_thread_offset_ = fields.Find("Thread", "_osthread", "Offset");  // Newer JDKs list it here.
  }
}

// A thread that ends clears the field before it frees its structures. So if the field is still set
// afterwards, what was read is right.
std::optional<pid_t> TaskIds::Of(JNIEnv* env, jthread thread) const {
  const jlong address = env->GetLongField(thread, address_);
  try {
    const uintptr_t os_thread = memory_.Read(static_cast<uintptr_t>(address) + os_thread_offset_);
    const auto id = memory_.Read<pid_t>(os_thread + id_offset_);
    return env->GetLongField(thread, address_) == address ? std::optional(id) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace vmpulse::jvm

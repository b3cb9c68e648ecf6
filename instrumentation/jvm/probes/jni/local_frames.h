// The frames that the calling thread has opened with PushLocalFrame, and the handles in each.
#ifndef VMPULSE_JVM_PROBES_JNI_LOCAL_FRAMES_H_
#define VMPULSE_JVM_PROBES_JNI_LOCAL_FRAMES_H_

#include <jni.h>

#include <optional>

namespace vmpulse::jvm::local_frames {

// `method` is the native method that the thread is running. A call back into Java may run another
// native method, whose handles belong to that method's own frame.
void Push(jmethodID method);
bool IsAnyOpen();
void Add(jobject handle, jmethodID method);
void Remove(jobject handle);

// Returns whether the frame still held a handle, or nothing if its push was not recorded.
std::optional<bool> Pop();

}  // namespace vmpulse::jvm::local_frames

#endif  // VMPULSE_JVM_PROBES_JNI_LOCAL_FRAMES_H_

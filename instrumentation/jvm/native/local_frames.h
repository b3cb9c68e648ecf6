// The frames that the calling thread has opened with PushLocalFrame, and the handles in each.
#ifndef VMPULSE_JVM_NATIVE_LOCAL_FRAMES_H_
#define VMPULSE_JVM_NATIVE_LOCAL_FRAMES_H_

#include <jni.h>

#include <optional>

namespace vmpulse::jvm::local_frames {

// `method` is the native method that the thread is in. A call back into Java may run another, whose
// handles go to a frame of its own.
void Push(jmethodID method);
bool IsAnyOpen();
void Add(jobject handle, jmethodID method);
void Remove(jobject handle);

// Whether the frame still held a handle. Nothing if its push was not seen.
std::optional<bool> Pop();

}  // namespace vmpulse::jvm::local_frames

#endif  // VMPULSE_JVM_NATIVE_LOCAL_FRAMES_H_

// Starts a thread of the agent.
#ifndef VMPULSE_JVM_JVMTI_AGENT_THREAD_H_
#define VMPULSE_JVM_JVMTI_AGENT_THREAD_H_

#include <functional>

#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm {

// The thread is a daemon that the JVM leaves out of its thread counts and lists, and all that it
// does is the agent's work. `run` must not throw. Throws Error.
//
// HotSpot delays its exit by 300 ms while a thread is in native code, so `run` should return then.
void StartAgentThread(const Vm& vm, Java& java, const char* name, std::function<void(JNIEnv*)> run);

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_AGENT_THREAD_H_

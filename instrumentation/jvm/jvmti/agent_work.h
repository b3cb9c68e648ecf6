// Keeps the agent's own work out of the counts, and its errors away from the JVM.
#ifndef VMPULSE_JVM_JVMTI_AGENT_WORK_H_
#define VMPULSE_JVM_JVMTI_AGENT_WORK_H_

#include <exception>

namespace vmpulse::jvm {

// While an object of this class exists, what its thread does in the JVM is not counted.
class AgentWork {
 public:
  AgentWork() { ++depth; }
  ~AgentWork() { --depth; }
  AgentWork(const AgentWork&) = delete;
  AgentWork& operator=(const AgentWork&) = delete;

  static bool IsActive() { return depth > 0; }

 private:
  static inline constinit thread_local int depth = 0;
};

// Code that counts bytecodes catches exceptions and throws them again. This is true from when it
// announces such a throw until the JVM's event for it, which must not count as the application's.
inline constinit thread_local bool is_counter_rethrow = false;

// Wraps all work that the JVM calls. No exception may reach the JVM's frames, so an event that
// cannot be handled, for lack of memory or because the JVM is exiting, is not counted.
template <typename Work>
void IgnoreErrors(Work work) {
  try {
    work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Acts as IgnoreErrors, but does nothing if the agent itself caused the event. It reads a
// thread-local variable, which may allocate, so it must not be used in an event of the collector.
template <typename Work>
void UnlessAgentWork(Work work) {
  if (!AgentWork::IsActive()) IgnoreErrors(work);
}

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_JVMTI_AGENT_WORK_H_

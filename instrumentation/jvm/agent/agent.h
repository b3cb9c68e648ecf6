// The agent's life cycle: loading, attaching, polling and the JVM's exit.
#ifndef VMPULSE_JVM_AGENT_AGENT_H_
#define VMPULSE_JVM_AGENT_AGENT_H_

#include <jni.h>

#include <atomic>
#include <mutex>
#include <string_view>

#include "jvm/agent/agent_segment.h"
#include "jvm/agent/poller.h"
#include "jvm/agent/probe_set.h"
#include "jvm/probes/base/messages.h"

namespace vmpulse::jvm {

// A process has one agent. It is never destroyed, because the JVM's threads go on counting while
// the JVM exits.
class Agent {
 public:
  // Is called for each -agentpath flag and each attach. Errors are printed, and never reach the
  // JVM.
  static void Enter(JavaVM* java_vm, std::string_view options, bool is_attach);

 private:
  explicit Agent(JavaVM* java_vm);

  void Load(std::string_view options);
  void Attach(JNIEnv* env, std::string_view options, Messages& messages);
  void ReadOptions(std::string_view options, Messages& messages);
  void Apply(JNIEnv* env, bool is_start_up, Messages& messages);

  void OnVmInit(JNIEnv* env);
  void OnVmDeath();
  Clock::time_point Poll(JNIEnv* env, bool is_last);
  // Replaces a deleted segment, and starts the probes that have been postponed.
  void Recover(JNIEnv* env);
  void EndPoll(JNIEnv* env, bool is_last);

  static inline Agent* instance = nullptr;

  // This mutex is held to start, stop or poll probes. The probes' listeners never take it.
  std::timed_mutex control_;
  std::atomic<bool> is_attach_waiting_ = false;
  Context context_;
  ProbeSet probes_{context_};
  AgentSegment segment_;
  Poller poller_;
  Messages start_up_messages_;
  int loads_ = 0;
  bool has_lost_segment_ = false;
  Clock::time_point next_poll_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_AGENT_AGENT_H_

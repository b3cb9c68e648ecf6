// The agent's life: loading, attaching, polling and the JVM's exit.
#ifndef VMPULSE_JVM_AGENT_H_
#define VMPULSE_JVM_AGENT_H_

#include <jni.h>

#include <atomic>
#include <mutex>
#include <string_view>

#include "jvm/poller.h"
#include "jvm/probe_set.h"
#include "jvm/publication.h"
#include "jvm/report.h"

namespace vmpulse::jvm {

// There is one per process, never destroyed: the JVM's threads go on counting while it exits.
class Agent {
 public:
  // For each -agentpath and each attach. What goes wrong is reported, and never fails the JVM.
  static void Enter(JavaVM* java_vm, std::string_view options, bool is_attach);

 private:
  explicit Agent(JavaVM* java_vm);

  void Load(std::string_view options);
  void Attach(JNIEnv* env, std::string_view options, Report& report);
  void ReadOptions(std::string_view options, Report& report);
  void Apply(JNIEnv* env, Report& report);

  void OnVmInit(JNIEnv* env);
  void OnVmDeath();
  Clock::time_point Round(JNIEnv* env, bool is_last);
  void EndPoll(JNIEnv* env);

  static inline Agent* instance = nullptr;

  // Held to change or poll the probes. No event takes it.
  std::timed_mutex control_;
  std::atomic<bool> is_attach_waiting_ = false;
  Context context_;
  ProbeSet probes_{context_};
  Publication publication_;
  Poller poller_;
  Report start_up_report_;
  int loads_ = 0;
  const Clock::time_point started_ = Clock::now();
  Clock::time_point next_poll_;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_AGENT_H_

// Reads what a thread waits for from the JDK's private fields. That runs no Java code, and stops no
// thread.
#ifndef VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_READER_H_
#define VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_READER_H_

#include <jvmti.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "jvm/hotspot/java_threads.h"
#include "jvm/hotspot/virtual_thread_use.h"
#include "jvm/jvmti/java_calls.h"
#include "jvm/probes/waiting/threads/wait_kind.h"

namespace vmpulse::jvm {

struct ThreadState {
  std::optional<WaitKind> wait;  // It is empty if the thread runs, sleeps or does I/O.
  jobject blocker = nullptr;     // What a parked thread waits for.
  bool is_pinned = false;        // A virtual thread waits while it holds its carrier.
  bool is_unmounted = false;     // A virtual thread has no carrier.
  // An unmounted thread waits without a timeout, so nothing but its blocker may refer to it.
  bool is_quiet = false;
};

// References in results are local ones. Only the poller may call the methods that take a Java,
// which throw Error. Any thread may call the others, once Start has returned.
class ThreadReader : public JavaThreads {
 public:
  using JavaThreads::JavaThreads;

  // The JDK must be one that the agent knows. Start loads no class. StartForLocks does, and until
  // it has been called, parked threads seem not to wait.
  void Start(Java& java);
  void StartForLocks(Java& java);

  [[nodiscard]] jobject Blocker(JNIEnv* env, jthread thread) const {
    return env->GetObjectField(thread, blocker_);
  }
  struct Park {
    WaitKind kind;  // kLock or kPark.
    // The blocker's class if it is one of the commonest, which saves asking the JVM for its name.
    std::string_view lock_class;
  };
  [[nodiscard]] Park Classify(JNIEnv* env, jobject blocker) const;
  // Returns the thread that holds a lock exclusively, or null.
  [[nodiscard]] jthread Owner(JNIEnv* env, jobject lock) const;

  // Returns the first of the threads that hold a read lock, or null if that one has released it.
  jthread FirstReader(Java& java, jobject lock) const;

  ThreadState Read(Java& java, jthread thread);

  // Returns the platform threads, with each carrier replaced by the virtual thread that it runs.
  std::vector<jthread> RunningThreads(Java& java);

 private:
  // What a value of the field VirtualThread.state means.
  enum class Phase : uint8_t { kOther, kRunning, kPinned, kParked, kUnparked, kBlocked, kWaiting };
  struct VirtualState {
    Phase phase = Phase::kOther;
    bool is_quiet = false;
  };

  void StartForVirtualThreads(Java& java);
  [[nodiscard]] jint Status(JNIEnv* env, jthread platform_thread) const;
  ThreadState ReadVirtual(Java& java, jthread thread);
  [[nodiscard]] ThreadState Parked(JNIEnv* env, jthread thread) const;

  jfieldID holder_ = nullptr;  // From JDK 19, the status is in this object.
  jfieldID status_ = nullptr;
  jfieldID blocker_ = nullptr;
  jclass ownable_ = nullptr;
  jfieldID owner_ = nullptr;
  std::array<jclass, 2> reentrant_{};
  jclass read_write_ = nullptr;
  jclass stamped_ = nullptr;

  jfieldID virtual_state_ = nullptr;
  std::array<VirtualState, 128> virtual_states_{};
  jfieldID carrier_ = nullptr;
};

}  // namespace vmpulse::jvm

#endif  // VMPULSE_JVM_PROBES_WAITING_THREADS_THREAD_READER_H_

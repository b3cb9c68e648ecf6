// Assigns a slab to each platform thread. A virtual thread counts in its carrier's slab.
#ifndef VMPULSE_JVM_BYTECODE_COUNTING_THREAD_TABLE_H_
#define VMPULSE_JVM_BYTECODE_COUNTING_THREAD_TABLE_H_

#include <jni.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "jvm/bytecode/counting/slabs.h"
#include "jvm/jvmti/java_calls.h"

namespace vmpulse::jvm::bytecode {

// It enters a thread in the table of Counters.java before the thread needs it. So the JIT compilers
// never see a miss, and leave that branch out of every method. Thread-safe, and never destroyed.
class ThreadTable {
 public:
  // Throws Error.
  ThreadTable(Java& java, jclass counters, Slabs& slabs);

  void Add(JNIEnv* env, jobject thread);
  void RemoveCurrent(JNIEnv* env, jobject thread);

  // Returns the address of the calling thread's slab. It serves threads that are not in the Java
  // table.
  jlong FindCurrent(JNIEnv* env, jlong id) noexcept;

  // Returns whether, since the last call, a thread got no slab and so lost its counts.
  bool TakeLostCounts() { return has_lost_counts_.exchange(false); }

 private:
  struct Entry {
    uint64_t* slab;
    std::optional<jsize> index;
  };

  uint64_t* Register(JNIEnv* env, jlong id);

  Slabs& slabs_;
  jfieldID id_field_;
  jlongArray table_;
  std::mutex mutex_;
  std::map<jlong, Entry> entries_;
  std::vector<bool> is_taken_;
  Slabs discarded_slabs_;
  uint64_t* discarded_slab_ = discarded_slabs_.Acquire();  // Threads that get no slab write here.
  std::atomic<bool> has_lost_counts_ = false;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_COUNTING_THREAD_TABLE_H_

// Which slab each platform thread has. A virtual thread counts in its carrier's.
#ifndef VMPULSE_JVM_BYTECODE_THREAD_TABLE_H_
#define VMPULSE_JVM_BYTECODE_THREAD_TABLE_H_

#include <jni.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "jvm/bytecode/slabs.h"
#include "jvm/java_calls.h"

namespace vmpulse::jvm::bytecode {

// It fills in the table of Counters.java before a thread can need it. So the compilers never see a
// miss there, and leave that case out of every method. Thread-safe, and never destroyed.
class ThreadTable {
 public:
  // Throws Failure.
  ThreadTable(Java& java, jclass counters, Slabs& slabs);

  void Add(JNIEnv* env, jobject thread);
  void RemoveCurrent(JNIEnv* env, jobject thread);

  // The address of the calling thread's slab, for one that is not in Java's table.
  jlong FindCurrent(JNIEnv* env, jlong id) noexcept;

  // Whether a thread has had to do without a slab since the last call.
  bool TakeShortage() { return is_short_.exchange(false); }

 private:
  struct Entry {
    uint64_t* slab;
    std::optional<jsize> place;
  };

  uint64_t* Enter(JNIEnv* env, jlong id);

  Slabs& slabs_;
  jfieldID id_field_;
  jlongArray table_;
  std::mutex mutex_;
  std::map<jlong, Entry> entries_;
  std::vector<bool> is_taken_;
  Slabs unread_;
  uint64_t* sink_ = unread_.Lease();  // for threads that get no slab
  std::atomic<bool> is_short_ = false;
};

}  // namespace vmpulse::jvm::bytecode

#endif  // VMPULSE_JVM_BYTECODE_THREAD_TABLE_H_

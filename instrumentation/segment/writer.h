// The library's state in this process, through start-up, thread exit, fork and exit.
#ifndef VMPULSE_SEGMENT_WRITER_H_
#define VMPULSE_SEGMENT_WRITER_H_

#include <pthread.h>
#include <sys/types.h>
#include <vmpulse/vmpulse.h>

#include <atomic>
#include <cstdint>

#include "segment/arena.h"
#include "segment/cell_store.h"
#include "segment/registry.h"

namespace vmpulse::segment {

// There is one, initialised at compile time and never destroyed: it can be used from static
// constructors, and by threads that still run while the process exits. Thread-safe.
class Writer {
 public:
  static Writer& Instance() { return instance; }

  int Init(const char* vm_name);
  int AfterFork();
  void MarkCleanExit();
  const char* Path();

  // Sets errno on refusal.
  Family* Declare(const vmpulse_family_spec& spec);
  uint32_t Get(Family* family, vmpulse_type type, const char* const* values);

  // Tries to give the calling thread a shard that holds `cell`. Never waits.
  bool ExtendShard(uint32_t cell);

  // Null if the library has no memory to count in.
  [[nodiscard]] uint64_t* SharedCell(uint32_t cell) const {
    return IsRunning() ? cells_.Shared(cell) : nullptr;
  }

  void CountIgnoredAmount();

  // For when the process exits or this copy of the library is unloaded.
  void Stop();

 private:
  enum class Phase { kNew, kRunning, kOutOfMemory };

  static Writer instance;

  static void ThreadExits(void* shards);
  static void BeforeFork();
  static void AfterForkInParent();
  static void AfterForkInChild();

  [[nodiscard]] bool IsRunning() const {
    return phase_.load(std::memory_order_acquire) == Phase::kRunning;
  }
  [[nodiscard]] Shard* ThreadShards() const;
  bool Start();
  int Publish();
  void Restart();

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  std::atomic<Phase> phase_ = Phase::kNew;
  Arena arena_;
  CellStore cells_;
  Registry registry_{mutex_, arena_, cells_};

  pthread_key_t thread_key_ = 0;  // holds each thread's shards
  std::atomic<bool> has_thread_key_ = false;
  Header named_{};  // holds only the name
  bool has_name_ = false;
  pid_t counting_for_ = 0;
  std::atomic<pid_t> published_by_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_SEGMENT_WRITER_H_

// The library's state in this process, through start-up, fork and exit.
#ifndef VMPULSE_WRITER_WRITER_H_
#define VMPULSE_WRITER_WRITER_H_

#include <sys/types.h>
#include <vmpulse/vmpulse.h>

#include <atomic>
#include <cerrno>
#include <cstdint>

#include "writer/arena.h"
#include "writer/budget.h"
#include "writer/cell_store.h"
#include "writer/registry.h"
#include "writer/table_store.h"
#include "writer/writer_mutex.h"

namespace vmpulse::segment {

// There is one, initialised at compile time and never destroyed: it can be used from static
// constructors, and by threads that still run while the process exits. Thread-safe.
class Writer {
 public:
  // The VM's own fork handlers may run before ours, so the first use in a child stands in for it.
  static Writer& Instance() {
    if (instance.mutex_.IsInNewChild()) AfterForkInChild();
    return instance;
  }

  static void RegisterForkHandlers();

  int SetBudget(size_t bytes);
  // `by_default` says whether to make a file where VMPULSE_ENABLE does not.
  int Init(const char* vm_name, bool by_default);
  int AfterFork();
  void MarkCleanExit();
  void OnExit();
  const char* Path();
  const void* Memory();

  // For the JVM agent's copy of the library, before any other use. Its events are rare and spread
  // over thousands of threads, so they all count in the shared cells. And HotSpot calls exit()
  // after some fatal errors too, so only MarkCleanExit makes an exit clean.
  void ServeAgent() { serves_agent_ = true; }
  // In place of Init. `identity` gives the name, its source and the start time.
  int InitAgent(const char* folder, const Header& identity);
  void SetJvmBeginMs(int64_t begin_ms);

  // These two set errno on refusal. A table is refused if one of its families was, and is null.
  Family* Declare(const vmpulse_family_spec& spec);
  const Table* Declare(const TableSpec& spec);

  // Both return a series' handle, or 0. Find creates none.
  uint32_t Get(Family* family, vmpulse_type type, const char* const* values);
  uint32_t Find(const Family* family, const char* const* values) const;

  // The calling thread's own copy of a table, or null if it has none and can get none.
  uint64_t* LeaseCopy(const Table& table);
  // Adds to the shared copy. Needs no lock.
  void AddShared(const Table& table, size_t index, uint64_t amount);

  // Tries to give the calling thread a shard that holds `cell`. Never waits.
  bool ExtendShard(uint32_t cell);

  // Null if there is no such cell to count in.
  [[nodiscard]] uint64_t* SharedCell(uint32_t cell) const {
    return IsRunning() ? cells_.Shared(cell) : nullptr;
  }

  // The sum of a cell's places. Needs no lock.
  template <typename Number>
  [[nodiscard]] Number Total(uint32_t cell) const {
    return IsRunning() ? cells_.Total<Number>(cell) : 0;
  }

  void CountIgnoredAmount();
  [[nodiscard]] uint64_t* IgnoredAmountsCell() const {
    return IsRunning() ? cells_.Shared(registry_.ignored_amounts().cell_) : nullptr;
  }

  [[nodiscard]] int64_t zeroed_at_ns() const { return cells_.zeroed_at_ns(); }

 private:
  enum class Phase { kNew, kRunning, kStopped };

  static Writer instance;

  static void BeforeFork();
  static void AfterForkInParent();
  static void AfterForkInChild();

  [[nodiscard]] bool IsRunning() const {
    return phase_.load(std::memory_order_acquire) == Phase::kRunning;
  }
  bool Start();
  void TakeName(const char* vm_name);
  bool StartForThisProcess();
  int Publish(const char* folder);
  void Stop();
  void CountShortage();

  WriterMutex mutex_;
  std::atomic<Phase> phase_ = Phase::kNew;
  Arena arena_;
  CellStore cells_;
  Registry registry_{mutex_, arena_, cells_};
  TableStore tables_{arena_, cells_.shards()};

  std::atomic<bool> serves_agent_ = false;
  Header named_{};  // holds only what Init or InitAgent was given
  bool has_name_ = false;
  size_t default_budget_ = kDefaultBudget;
  int why_no_file_ = EINVAL;  // 0 once a file has been asked for
  pid_t described_for_ = 0;   // the process that the header in memory describes
  pid_t counting_for_ = 0;    // the process whose counts these are
  std::atomic<pid_t> published_by_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_WRITER_H_

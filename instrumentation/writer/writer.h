// The library's state in this process, through start-up, fork and exit. It joins the parts in the
// folders below this one, each of which includes only those listed before it:
//
//   base/      the clocks and the library's lock
//   file/      creating the segment file, and removing those of dead VMs
//   memory/    appending records, and the cells and shards that hold the values
//   families/  declaring families and looking up their series
//   tables/    dense tables of counters
//
// api/ implements <vmpulse/vmpulse.h> on top of this class.
#ifndef VMPULSE_WRITER_WRITER_H_
#define VMPULSE_WRITER_WRITER_H_

#include <sys/types.h>
#include <vmpulse/tables.h>

#include <atomic>
#include <cerrno>
#include <cstdint>

#include "writer/base/writer_mutex.h"
#include "writer/families/registry.h"
#include "writer/memory/arena.h"
#include "writer/memory/budget.h"
#include "writer/memory/cell_store.h"
#include "writer/tables/table_store.h"

namespace vmpulse::segment {

// The first of the copies of tables that this thread holds.
extern __thread Shard* table_copies VMPULSE_TLS_MODEL_ __attribute__((visibility("hidden")));

// What the cursors of a NULL table have.
inline constexpr vmpulse_opcode_rows_v2 kNoOpcodes{};

// The single instance is initialised at compile time and never destroyed. So static constructors
// can use it, and so can threads that still run while the process exits. It is thread-safe.
class Writer {
 public:
  // In a forked child, the VM's own fork handlers may run before the library's. So the first use in
  // a child does the work of the library's handler.
  static Writer& Instance() {
    if (instance.mutex_.IsInNewChild()) AfterForkInChild();
    return instance;
  }

  static void RegisterForkHandlers();

  int SetBudget(size_t bytes);
  // `by_default` says whether to create a file if VMPULSE_ENABLE is not set.
  int Init(const char* vm_name, bool by_default);
  int AfterFork();
  void MarkCleanExit();
  void OnExit();
  const char* Path();
  const void* Memory();

  // The JVM agent calls this before any other use of its copy of the library. Its events are rare
  // and spread over thousands of threads, so no thread gets a shard. Also, HotSpot calls exit()
  // after some fatal errors, so only MarkCleanExit marks an exit as clean.
  void ServeAgent() { is_in_agent_ = true; }
  // The agent's replacement for Init. `identity` gives the name, its source and the start time.
  int InitAgent(const char* folder, const Header& identity);
  void SetJvmBeginMs(int64_t begin_ms);
  // For the agent, in which every update is atomic: if the file has been deleted, moves the segment
  // to a new one and loses no count. Returns 0 or an errno value.
  int ReplaceDeletedFile(const char* folder);

  // On refusal, these return null and set errno. A table is also refused if one of its families is
  // null.
  Family* Declare(const vmpulse_family_spec& spec);
  const Table* Declare(const TableSpec& spec);

  // Both return a series' handle, or 0. Find creates none.
  uint32_t Get(Family* family, vmpulse_type type, const char* const* values);
  uint32_t Find(const Family* family, const char* const* values) const;

  // Returns the calling thread's own copy of a table, or null if there is no room for one.
  const Shard* LeaseCopy(const Table& table);
  // Returns the thread's copy if it already has one. It is cheap, and finds none during a fork.
  static const Shard* HeldCopy(const Table& table) {
    return IsForking() ? nullptr : FindCopy(table);
  }
  static bool IsForking() { return instance.mutex_.IsForking(); }
  // Counts a refusal, unless the calling thread has already counted one in this way.
  void RefuseOnce(Refusal refusal);
  // Adds to the shared copy. Needs no lock.
  void AddShared(const Table& table, size_t index, uint64_t amount);

  // Tries to give the calling thread a shard that holds `cell`. Never waits.
  bool ExtendShard(uint32_t cell);

  // Returns the cell's shared word, or null if there is no such cell or the writer is not running.
  [[nodiscard]] uint64_t* SharedCell(uint32_t cell) const {
    return IsRunning() ? cells_.Shared(cell) : nullptr;
  }

  // Returns the cell's total over all threads. Needs no lock.
  template <typename Number>
  [[nodiscard]] Number Total(uint32_t cell) const {
    return IsRunning() ? cells_.Total<Number>(cell) : 0;
  }

  void CountIgnoredAmount();
  [[nodiscard]] uint64_t* IgnoredAmountsCell() const {
    return IsRunning() ? cells_.Shared(registry_.ignored_amounts().cell_) : nullptr;
  }

  [[nodiscard]] bool IsRunning() const {
    return phase_.load(std::memory_order_acquire) == Phase::kRunning;
  }
  [[nodiscard]] int64_t zeroed_at_ns() const { return cells_.zeroed_at_ns(); }

 private:
  enum class Phase { kNew, kRunning, kStopped };

  static Writer instance;

  static const Shard* FindCopy(const Table& table) {
    const Shard* held = table_copies;
    while (held != nullptr && held->table != table.number) held = held->next;
    return held;
  }

  static void BeforeFork();
  static void AfterForkInParent();
  static void AfterForkInChild();

  bool Start();
  void SetName(const char* vm_name);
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

  std::atomic<bool> is_in_agent_ = false;
  Header identity_{};  // holds only what Init or InitAgent was given
  bool has_name_ = false;
  size_t default_budget_ = kDefaultBudget;
  int after_fork_error_ = EINVAL;  // What AfterFork returns, or 0 if it should create a file.
  pid_t described_for_ = 0;        // the process that the header in memory describes
  pid_t counting_for_ = 0;         // the process whose counts these are
  std::atomic<pid_t> published_by_ = 0;
};

}  // namespace vmpulse::segment

#endif  // VMPULSE_WRITER_WRITER_H_

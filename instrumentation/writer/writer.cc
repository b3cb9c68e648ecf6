#include "writer/writer.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "common/enabled.h"
#include "writer/identity.h"

__thread uintptr_t vmpulse_thread_shard_v1 VMPULSE_TLS_MODEL_ = 0;
__thread const vmpulse_opcode_rows_v2* vmpulse_thread_opcodes_v2 VMPULSE_TLS_MODEL_ =
    &vmpulse::segment::kNoOpcodes;

namespace vmpulse::segment {

__thread Shard* table_copies VMPULSE_TLS_MODEL_ = nullptr;

namespace {

// The forking thread's shard is kept here from BeforeFork until the fork is over.
__thread uintptr_t shard_before_fork VMPULSE_TLS_MODEL_ = 0;

__thread bool has_refused VMPULSE_TLS_MODEL_ = false;

// The epoch in which this thread was last counted as lacking a shard, so that it is counted only
// once. An epoch is identified by zeroed_at_ns, and a fork starts a new one.
__thread int64_t shortage_epoch VMPULSE_TLS_MODEL_ = 0;

uintptr_t ThreadWord(const Shard& shard) {
  return reinterpret_cast<uintptr_t>(shard.cells) +
         static_cast<uintptr_t>(std::bit_width(uintptr_t{shard.cell_count}));
}

[[gnu::constructor(101)]] void OnLoad() { Writer::RegisterForkHandlers(); }

// This runs at exit, and when this copy of the library is unloaded. The mapping stays, because
// other threads may still be counting.
[[gnu::destructor]] void OnUnload() { Writer::Instance().OnExit(); }

const char* ChosenFolder() { return secure_getenv("VMPULSE_DIR"); }

}  // namespace

constinit Writer Writer::instance;

void Writer::RegisterForkHandlers() {
  if (pthread_atfork(BeforeFork, AfterForkInParent, AfterForkInChild) != 0) instance.Stop();
}

bool Writer::Start() {
  if (phase_.load() != Phase::kNew) return IsRunning();
  counting_for_ = getpid();
  const std::optional<size_t> budget =
      ParseBudget(secure_getenv("VMPULSE_MAX_BYTES"), default_budget_);
  const bool started =
      arena_.Map(budget.value_or(default_budget_)) && cells_.Start(arena_) && registry_.Start();
  phase_.store(started ? Phase::kRunning : Phase::kStopped);
  if (started && !budget) registry_.Refuse(Refusal::kBadSetting);
  return started;
}

// Stops counting for good, in a child that could not get its own copy of its parent's segment.
// Cursors and generated code write without checking anything, so the memory is replaced too.
void Writer::Stop() {
  phase_.store(Phase::kStopped);
  arena_.ReplaceWithZeros();
  vmpulse_thread_shard_v1 = 0;
}

int Writer::SetBudget(size_t bytes) {
  const WriterLock lock(mutex_);
  if (phase_.load() != Phase::kNew) return EBUSY;
  default_budget_ = ClampBudget(bytes);
  return 0;
}

void Writer::SetName(const char* vm_name) {
  ChooseName(vm_name, identity_);
  has_name_ = true;
  described_for_ = 0;
}

int Writer::Init(const char* vm_name, bool by_default) {
  const WriterLock lock(mutex_);
  if (published_by_ == getpid()) return 0;
  SetName(vm_name);
  after_fork_error_ = IsEnabled(by_default) ? 0 : ECANCELED;
  return after_fork_error_ != 0 ? after_fork_error_ : Publish(ChosenFolder());
}

int Writer::InitAgent(const char* folder, const Header& identity) {
  const WriterLock lock(mutex_);
  counting_for_ = getpid();
  identity_ = identity;
  return Publish(folder);
}

void Writer::SetJvmBeginMs(int64_t begin_ms) {
  if (published_by_ != getpid()) return;
  __atomic_store_n(&arena_.header().jvm_begin_ms, begin_ms, __ATOMIC_RELAXED);
}

int Writer::AfterFork() {
  const WriterLock lock(mutex_);
  if (published_by_ == getpid()) return 0;
  return after_fork_error_ != 0 ? after_fork_error_ : Publish(ChosenFolder());
}

// Starts the writer. In a forked child it also resets the counts, which are the parent's.
bool Writer::StartForThisProcess() {
  if (Start() && counting_for_ != getpid()) {
    cells_.SaveInheritedValues();
    if (!cells_.Restart()) Stop();
    counting_for_ = getpid();
  }
  return IsRunning();
}

const void* Writer::Memory() {
  const WriterLock lock(mutex_);
  if (published_by_ == getpid()) return arena_.base();
  if (!has_name_) SetName(nullptr);
  if (!StartForThisProcess()) return nullptr;
  if (std::exchange(described_for_, getpid()) != getpid()) {
    Header header = identity_;
    DescribeProcess(header);
    header.used = arena_.used();
    arena_.header() = header;
  }
  return arena_.base();
}

int Writer::Publish(const char* folder) {
  if (!StartForThisProcess()) return ENOMEM;
  Header header = identity_;
  DescribeProcess(header);
  const int error = arena_.Publish(folder, header);
  if (error == 0) published_by_ = getpid();
  return error;
}

void Writer::MarkCleanExit() {
  if (published_by_ != getpid()) return;
  Header& header = arena_.header();
  __atomic_store_n(&header.end_time_ns, NowNs(), __ATOMIC_RELAXED);
  State exited = State::kExited;
  __atomic_store(&header.state, &exited, __ATOMIC_RELEASE);
}

void Writer::OnExit() {
  if (!is_in_agent_) MarkCleanExit();
}

const char* Writer::Path() { return published_by_ == getpid() ? arena_.file().path() : nullptr; }

Family* Writer::Declare(const vmpulse_family_spec& spec) {
  Registry::Declared declared{nullptr, ENOMEM};
  {
    const WriterLock lock(mutex_);
    if (Start()) declared = registry_.Declare(spec);
  }
  if (declared.family == nullptr) errno = declared.error;
  return declared.family;
}

const Table* Writer::Declare(const TableSpec& spec) {
  if (std::ranges::count(spec.views, nullptr, &View::family) > 0) return nullptr;
  int error = ENOMEM;
  if (const WriterLock lock(mutex_); Start()) {
    const auto [table, refusal] = tables_.Declare(spec);
    if (table != nullptr) return table;
    error = registry_.Refuse(refusal);
  }
  errno = error;
  return nullptr;
}

uint32_t Writer::Get(Family* family, vmpulse_type type, const char* const* values) {
  if (family == nullptr || !IsRunning()) return 0;
  if (family->spec().type == type) return registry_.Get(*family, values);
  const WriterLock lock(mutex_);
  registry_.Refuse(Refusal::kWrongType);
  return 0;
}

uint32_t Writer::Find(const Family* family, const char* const* values) const {
  if (family == nullptr || !IsRunning()) return 0;
  return family->Find(SeriesKey(values, family->spec().label_count));
}

// Unlike ExtendShard, this waits for the lock. A cursor may be kept for the thread's whole life, so
// there may be no second chance.
const Shard* Writer::LeaseCopy(const Table& table) {
  if (!IsRunning()) return nullptr;
  if (const Shard* held = FindCopy(table)) return held;
  if (is_in_agent_) return nullptr;
  Shard* copy = nullptr;
  if (!cells_.shards().IsBackingOffForCopy(table.number)) {
    const WriterLock lock(mutex_);
    copy = cells_.shards().LeaseCopy(table.number, table.cell_count);
  }
  if (copy == nullptr) {
    CountShortage();
    return nullptr;
  }
  copy->next = table_copies;
  std::atomic_signal_fence(std::memory_order_release);
  table_copies = copy;
  return copy;
}

void Writer::RefuseOnce(Refusal refusal) {
  if (!IsRunning() || std::exchange(has_refused, true)) return;
  const WriterLock lock(mutex_);
  registry_.Refuse(refusal);
}

void Writer::AddShared(const Table& table, size_t index, uint64_t amount) {
  if (index >= table.cell_count) {
    CountIgnoredAmount();
  } else if (IsRunning()) {
    __atomic_fetch_add(table.shared->cells + index, amount, __ATOMIC_RELAXED);
  }
}

void Writer::CountShortage() {
  if (std::exchange(shortage_epoch, zeroed_at_ns()) == zeroed_at_ns()) return;
  __atomic_fetch_add(cells_.Shared(registry_.shard_shortages().cell_), 1, __ATOMIC_RELAXED);
}

bool Writer::ExtendShard(uint32_t cell) {
  if (is_in_agent_ || SharedCell(cell) == nullptr) return false;
  if (cells_.shards().IsBackingOff(cell)) {
    CountShortage();
    return false;
  }
  // This must not wait. The lock's holder may be a thread that a collector has suspended, or this
  // same thread, interrupted by a signal handler.
  const WriterLock lock(mutex_, WriterLock::kTry);
  if (!lock.held()) return false;
  const Shard* shard = cells_.shards().Lease(cell);
  if (shard == nullptr) {
    CountShortage();
    return false;
  }
  vmpulse_thread_shard_v1 = ThreadWord(*shard);
  return true;
}

void Writer::CountIgnoredAmount() {
  if (uint64_t* place = IgnoredAmountsCell()) __atomic_fetch_add(place, 1, __ATOMIC_RELAXED);
}

void Writer::BeforeFork() {
  if (instance.mutex_.LockToBeginFork()) {
    if (instance.IsRunning()) instance.cells_.SaveInheritedValues();
    instance.mutex_.Unlock();
  }
  // Until the fork is over, this thread's adds and new cursors take the slow path, where Instance
  // notices a new child.
  shard_before_fork = std::exchange(vmpulse_thread_shard_v1, 0);
  vmpulse_thread_opcodes_v2 = &kNoOpcodes;
}

void Writer::AfterForkInParent() {
  vmpulse_thread_shard_v1 = shard_before_fork;
  instance.mutex_.EndForkInParent();
}

void Writer::AfterForkInChild() {
  if (!instance.mutex_.IsForking()) return;
  const int saved_errno = errno;
  vmpulse_thread_shard_v1 = shard_before_fork;
  instance.counting_for_ = 0;  // A child in a new PID namespace can have its parent's pid.
  instance.published_by_ = 0;
  instance.described_for_ = 0;
  if (!instance.mutex_.EndForkInChild()) instance.Stop();
  if (instance.IsRunning()) {
    instance.cells_.shards().FreeOtherThreadsShards();
    // If there was no file, fork has already given the child its own copy of the memory.
    if (instance.arena_.file().is_open() && !instance.cells_.Restart()) instance.Stop();
  }
  errno = saved_errno;
}

}  // namespace vmpulse::segment

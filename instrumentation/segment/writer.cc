#include "segment/writer.h"

#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdlib>

#include "segment/budget.h"
#include "segment/identity.h"
#include "segment/writer_lock.h"

__thread uintptr_t vmpulse_thread_shard_v1 __attribute__((tls_model("initial-exec"))) = 0;

namespace vmpulse::segment {
namespace {

// An empty shard for a thread whose exit handlers are running: nothing would hand a new one back.
constexpr uintptr_t kRetired = 64;

uintptr_t ThreadWord(const Shard& shard) {
  return reinterpret_cast<uintptr_t>(shard.cells) + std::bit_width(uintptr_t{shard.cell_count});
}

[[gnu::destructor]] void StopAtExit() { Writer::Instance().Stop(); }

}  // namespace

constinit Writer Writer::instance;

bool Writer::Start() {
  if (phase_.load() != Phase::kNew) return IsRunning();
  const std::optional<size_t> budget = ParseBudget(secure_getenv("VMPULSE_MAX_BYTES"));
  const bool started = arena_.Map(budget.value_or(kDefaultBudget)) && cells_.Start(arena_) &&
                       registry_.Start() &&
                       pthread_atfork(BeforeFork, AfterForkInParent, AfterForkInChild) == 0;
  has_thread_key_ = started && pthread_key_create(&thread_key_, ThreadExits) == 0;
  counting_for_ = getpid();
  phase_.store(started ? Phase::kRunning : Phase::kOutOfMemory);
  if (started && !budget) registry_.Refuse(Refusal::kBadSetting);
  return started;
}

int Writer::Init(const char* vm_name) {
  const WriterLock lock(mutex_);
  if (published_by_ == getpid()) return 0;
  ChooseName(vm_name, named_);
  has_name_ = true;
  return Publish();
}

int Writer::AfterFork() {
  const WriterLock lock(mutex_);
  if (published_by_ == getpid()) return 0;
  return has_name_ ? Publish() : EINVAL;
}

int Writer::Publish() {
  if (Start() && counting_for_ != getpid()) {
    cells_.SaveSurvivors();
    Restart();
    counting_for_ = getpid();
  }
  if (!IsRunning()) return ENOMEM;
  Header header = named_;
  DescribeProcess(header);
  const int error = arena_.Publish(header);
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

// The mapping stays, for the threads that are still counting.
void Writer::Stop() {
  MarkCleanExit();
  if (has_thread_key_.exchange(false)) pthread_key_delete(thread_key_);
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

uint32_t Writer::Get(Family* family, vmpulse_type type, const char* const* values) {
  if (family == nullptr || !IsRunning()) return 0;
  if (family->spec().type == type) return registry_.Get(*family, values);
  const WriterLock lock(mutex_);
  registry_.Refuse(Refusal::kWrongType);
  return 0;
}

bool Writer::ExtendShard(uint32_t cell) {
  if (!IsRunning() || vmpulse_thread_shard_v1 == kRetired || cells_.IsShortOfShards(cell)) {
    return false;
  }
  // The holder may be a thread that a collector has suspended, or this one, under a signal handler.
  const WriterLock lock(mutex_, WriterLock::kTry);
  if (!lock.held() || !has_thread_key_) return false;
  Shard* shard = cells_.Lease(cell);
  if (shard == nullptr) {
    __atomic_fetch_add(cells_.Shared(registry_.shard_shortages().cell_), 1, __ATOMIC_RELAXED);
    return false;
  }
  shard->next = ThreadShards();
  if (pthread_setspecific(thread_key_, shard) != 0) {
    shard->next = nullptr;
    cells_.HandBack(shard);
    return false;
  }
  vmpulse_thread_shard_v1 = ThreadWord(*shard);
  return true;
}

Shard* Writer::ThreadShards() const {
  return has_thread_key_ ? static_cast<Shard*>(pthread_getspecific(thread_key_)) : nullptr;
}

void Writer::CountIgnoredAmount() {
  if (IsRunning()) vmpulse_add(registry_.ignored_amounts(), 1);
}

void Writer::ThreadExits(void* shards) {
  vmpulse_thread_shard_v1 = kRetired;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  instance.cells_.HandBack(static_cast<Shard*>(shards));
}

void Writer::BeforeFork() {
  pthread_mutex_lock(&instance.mutex_);
  if (instance.IsRunning()) instance.cells_.SaveSurvivors();
}

void Writer::AfterForkInParent() { pthread_mutex_unlock(&instance.mutex_); }

void Writer::AfterForkInChild() {
  const int saved_errno = errno;
  // Memory that was private is the child's own already.
  if (instance.arena_.file().is_open()) instance.Restart();
  instance.counting_for_ = 0;  // a child in a new PID namespace can have its parent's number
  instance.published_by_ = 0;
  pthread_mutex_unlock(&instance.mutex_);
  errno = saved_errno;
}

void Writer::Restart() {
  if (cells_.Restart(ThreadShards())) return;
  // The parent's memory is still mapped here, so this process must never write again.
  phase_.store(Phase::kOutOfMemory);
  vmpulse_thread_shard_v1 = kRetired;
}

}  // namespace vmpulse::segment

#include "jvm/probes/threads/lifetimes.h"

#include <utility>

#include "jvm/jvmti/agent_work.h"
#include "jvm/jvmti/error.h"
#include "jvm/probes/threads/tasks.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxPoolsBetweenPolls = 256;

}  // namespace

// The C library tells when a thread ends. JVMTI's event for that would keep virtual threads alive.
void Lifetimes::Start() {
  if (key_) return;
  const auto on_thread_end = [](void* lifetimes) {
    IgnoreErrors([lifetimes] { static_cast<Lifetimes*>(lifetimes)->RecordEnd(); });
  };
  pthread_key_t key{};
  if (pthread_key_create(&key, on_thread_end) != 0) {
    throw Error(Reason::kUnavailable, "the process has no thread-local key left");
  }
  key_ = key;
}

void Lifetimes::RecordStart(jlong java_id, std::string pool) {
  if (!key_ || pthread_setspecific(*key_, this) != 0) return;
  const pid_t id = Task::OwnId();
  Birth birth{java_id, std::move(pool), CpuCharge::CpuTime()};
  const std::lock_guard lock(mutex_);
  changes_.started.insert_or_assign(id, std::move(birth));
}

void Lifetimes::RecordEnd() {
  const pid_t id = Task::OwnId();
  const Clock::duration cpu_time = CpuCharge::CpuTime();
  const std::lock_guard lock(mutex_);
  const auto started = changes_.started.extract(id);
  if (started.empty()) {
    changes_.ended[id] = cpu_time;
    return;
  }
  const Birth& birth = started.mapped();
  auto& pools = changes_.came_and_went;
  if (pools.size() < kMaxPoolsBetweenPolls || pools.contains(birth.pool)) {
    pools[birth.pool] += cpu_time - birth.cpu_time;
  }
}

Lifetimes::Changes Lifetimes::Take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(changes_, {});
}

}  // namespace vmpulse::jvm

#include "jvm/probes/waiting/deadlock_search.h"

#include <algorithm>
#include <chrono>
#include <exception>
#include <map>
#include <thread>

#include "jvm/jvmti/error.h"

namespace vmpulse::jvm {
namespace {

constexpr int kChecksOfCycle = 3;
constexpr size_t kThreadsWithPause = 16;

}  // namespace

std::vector<DeadlockedThread> DeadlockSearch::Run(const std::vector<jthread>& suspects) {
  for (jthread thread : suspects) Follow(thread);
  FollowPlatformThreads();
  if (context_.virtual_threads.is_in_use()) FollowVirtualThreads();
  return found_;
}

DeadlockSearch::Edge DeadlockSearch::EdgeFrom(jthread thread) {
  java_.EnsureCapacity(0);
  const ThreadState state = reader_.Read(java_, thread);
  if (state.wait == WaitKind::kLock) return {reader_.Owner(java_.env(), state.blocker)};
  if (state.wait != WaitKind::kMonitor || state.is_pinned || state.is_unmounted) return {};
  const auto monitor = waits_.inspector.MonitorOf(java_, thread);
  if (!monitor && !waits_.inspector.bean.IsReady(java_)) {
    throw Error(Reason::kLowMemory, "there is too little free memory to ask for a monitor's owner");
  }
  return {monitor ? threads_.Find(monitor->owner_id) : nullptr, true};
}

// Every thread of a cycle owns a lock that another wants. So it is enough to start from the owners,
// and to ask once for each monitor.
void DeadlockSearch::FollowPlatformThreads() {
  JNIEnv* env = java_.env();
  std::map<jlong, jint> monitor_hashes;  // By the waiter's id.
  waits_.slots.ForEach(true, [&](const WaitSlot& slot) {
    if (slot.monitor_hash == 0 || !waits_.slots.IsCurrent(slot)) return;
    if (jthread thread = slot.thread.Get(env)) {
      monitor_hashes[reader_.Id(env, thread)] = slot.monitor_hash;
      env->DeleteLocalRef(thread);
    }
  });
  std::set<jint> asked;
  for (jthread thread : reader_.RunningThreads(java_)) {
    const auto hash = monitor_hashes.find(reader_.Id(env, thread));
    if (hash != monitor_hashes.end() && asked.contains(hash->second)) continue;
    jthread owner = EdgeFrom(thread).owner;
    if (owner == nullptr) continue;
    if (hash != monitor_hashes.end()) asked.insert(hash->second);
    Follow(owner);
  }
}

// The list frees its local references as it goes, so the owners are kept by weak ones.
void DeadlockSearch::FollowVirtualThreads() {
  JNIEnv* env = java_.env();
  std::map<jlong, WeakReference<jthread>> owners;
  const auto note_owner = [&](jthread /*thread*/, const ThreadState& state, double /*weight*/) {
    jthread owner = state.wait == WaitKind::kLock ? reader_.Owner(env, state.blocker) : nullptr;
    if (owner == nullptr) return false;
    const auto [entry, is_new] = owners.try_emplace(reader_.Id(env, owner));
    if (is_new) entry->second.Reset(env, owner);
    env->DeleteLocalRef(owner);
    return false;
  };
  std::exception_ptr error;
  try {
    waits_.inspector.virtual_threads.ForEach(java_, VirtualThreadList::Scope::kAll, note_owner);
    for (const auto& [id, owner] : owners) Follow(owner.Get(env));
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  for (auto& [id, owner] : owners) owner.Reset(env);
  if (error) std::rethrow_exception(error);
}

void DeadlockSearch::Follow(jthread start) {
  std::vector<DeadlockedThread> path;
  jlong id = 0;
  for (jthread thread = start;;) {
    if (thread == nullptr) return;
    id = reader_.Id(java_.env(), thread);
    if (!visited_.insert(id).second) break;
    const Edge edge = EdgeFrom(thread);
    path.push_back({thread, id, edge.is_monitor});
    thread = edge.owner;
  }
  const std::span cycle(std::ranges::find(path, id, &DeadlockedThread::id), path.end());
  if (cycle.empty() || !IsStillCycle(cycle)) return;
  const bool is_on_monitors_alone =
      std::ranges::all_of(cycle, &DeadlockedThread::is_on_monitors_alone);
  for (const DeadlockedThread& member : cycle)
    found_.push_back({member.thread, member.id, is_on_monitors_alone});
}

// The threads run on while they are followed, so their edges may never have existed together.
bool DeadlockSearch::IsStillCycle(std::span<const DeadlockedThread> cycle) {
  for (int check = 0; check < kChecksOfCycle; ++check) {
    // Only the first few cycles get a pause, or thousands of them would hold up the poller.
    if (found_.size() < kThreadsWithPause)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (size_t i = 0; i < cycle.size(); ++i) {
      jthread next = cycle[(i + 1) % cycle.size()].thread;
      if (java_.env()->IsSameObject(EdgeFrom(cycle[i].thread).owner, next) == JNI_FALSE)
        return false;
    }
  }
  return true;
}

}  // namespace vmpulse::jvm

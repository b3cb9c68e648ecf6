#include "jvm/probes/waiting/blame/holder_finder.h"

#include <algorithm>
#include <set>
#include <utility>

#include "jvm/probes/base/loaded_code.h"

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxRememberedOwners = 64;
constexpr size_t kMaxSearchedStacks = 12;

bool IsVirtualAndWaiting(const ThreadState& state) { return state.is_unmounted || state.is_pinned; }

// Object.wait and Condition.await release a lock inside the region that holds it.
bool HasLetGo(Stack& stack, bool is_monitor) {
  for (size_t depth = 0; const Frame* frame = stack.At(depth); ++depth) {
    if (!frame->is_jdk) break;
    if (frame->method.starts_with(is_monitor ? "wait" : "await")) return true;
  }
  return false;
}

}  // namespace

void HolderFinder::Start() const { vm_.Acquire(LoadedCode::kCapabilities); }

// The owner runs on between the moment in which it is found and that in which its stack is read.
// So the stack counts only if it shows a frame that holds the lock.
std::optional<std::string> HolderFinder::Find(Java& java, jthread waiter, const Frame& taker) {
  Java frame(vm_, java.env());
  JNIEnv* env = java.env();
  std::optional<ThreadsById> threads;
  const Ownership before = OwnershipOf(frame, waiter, threads);
  if (before.owner == nullptr) return std::nullopt;

  const jlong id = inspector_.threads.Id(env, before.owner);
  const std::optional<jlong> cpu_time = inspector_.bean.CpuTime(frame, id);
  if (const auto last = remembered_.find(id);
      last != remembered_.end() && cpu_time == last->second.cpu_time &&
      before.lock_class == last->second.lock_class &&
      (taker.id == nullptr || taker.id == last->second.taker)) {
    return last->second.labels;
  }

  const bool was_waiting = IsVirtualAndWaiting(inspector_.threads.Read(frame, before.owner));
  Stack stack = inspector_.StackOf(frame, before.owner);
  const auto found = frames_.Find(env, stack, {before.is_monitor, before.lock_class, taker});
  if (found && found->is_ambiguous) return std::nullopt;
  const bool is_clear = found && found->is_likely && !HasLetGo(stack, before.is_monitor);
  if (!is_clear &&
      env->IsSameObject(OwnershipOf(frame, waiter, threads).owner, before.owner) == JNI_FALSE) {
    return std::nullopt;
  }
  // The owner of a busy lock is often the same again, although it has let go in between.
  const bool has_stood_still =
      cpu_time ? inspector_.bean.CpuTime(frame, id) == cpu_time
               : was_waiting && IsVirtualAndWaiting(inspector_.threads.Read(frame, before.owner));
  const bool has_ended = stack.At(0) == nullptr;
  if (!found && !has_stood_still && !has_ended) return std::nullopt;

  std::string labels =
      found ? places_.Find(stack, found->depth).Labels() : WithoutHoldingFrame(stack);
  if (cpu_time && has_stood_still) {
    if (remembered_.size() >= kMaxRememberedOwners) remembered_.clear();
    remembered_[id] = {*cpu_time, before.lock_class, taker.id, labels};
  }
  return labels;
}

std::optional<std::string> HolderFinder::Search(Java& java, const HoldingFrames::Wanted& wanted,
                                                std::span<const jthread> candidates) {
  JNIEnv* env = java.env();
  const auto labels_if_holder = [&](jthread thread) -> std::optional<std::string> {
    if (thread == nullptr) return std::nullopt;
    Stack stack = inspector_.StackOf(java, thread);
    const auto found = frames_.Find(env, stack, wanted);
    if (!found || !found->is_likely || HasLetGo(stack, true)) return std::nullopt;
    return places_.Find(stack, found->depth).Labels();
  };
  if (wanted.taker.id == nullptr) return std::nullopt;
  std::set<std::string> found;
  for (WeakReference<jthread>& earlier : found_by_search_) {
    if (auto labels = labels_if_holder(earlier.Get(env))) found.insert(*std::move(labels));
  }
  for (jthread thread : candidates.first(std::min(candidates.size(), kMaxSearchedStacks))) {
    const auto is_thread = [&](const auto& earlier) { return earlier.RefersTo(env, thread); };
    if (std::ranges::any_of(found_by_search_, is_thread)) continue;
    if (auto labels = labels_if_holder(thread)) {
      found_by_search_[next_found_++ % found_by_search_.size()].Reset(env, thread);
      if (found.insert(*std::move(labels)).second && found.size() > 1) break;
    }
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

// The method that took the lock has returned. What the owner does meanwhile is to blame, unless it
// is idle because it forgot to release the lock.
std::string HolderFinder::WithoutHoldingFrame(Stack& stack) const {
  const Frame* top = stack.At(0);
  const bool is_waiting = top != nullptr && top->is_jdk && DepthOfLockCall(stack).has_value();
  if (is_waiting && !origins_.Find(stack, WaitKind::kPark, false)->is_work) return Place().Labels();
  return places_.Find(stack).Labels();
}

HolderFinder::Ownership HolderFinder::OwnershipOf(Java& java, jthread waiter,
                                                  std::optional<ThreadsById>& threads) {
  ThreadReader& reader = inspector_.threads;
  const ThreadState state = reader.Read(java, waiter);
  if (state.wait == WaitKind::kLock) {
    jthread owner = reader.Owner(java.env(), state.blocker);
    return {owner != nullptr ? owner : reader.FirstReader(java, state.blocker)};
  }
  if (state.wait != WaitKind::kMonitor || state.is_pinned || state.is_unmounted) return {};
  // The threads are listed first, so that little time passes between the answer and the walk.
  if (!threads) threads.emplace(java, reader);
  std::optional<AwaitedMonitor> monitor = inspector_.MonitorOf(java, waiter);
  if (!monitor) return {};
  return {threads->Find(monitor->owner_id), true, std::move(monitor->class_name)};
}

}  // namespace vmpulse::jvm

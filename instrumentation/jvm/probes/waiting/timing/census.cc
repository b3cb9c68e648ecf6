#include "jvm/probes/waiting/timing/census.h"

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace vmpulse::jvm {
namespace {

constexpr size_t kMaxGroups = 12;
constexpr size_t kSamplesOfBlocked = 2;
constexpr auto kTimeBetweenIdleSamples = std::chrono::milliseconds(500);
constexpr auto kMaxAgeOfTally = 2 * QuietExecutors::kTimeBetweenReads;

}  // namespace

void Census::AddTime(Clock::time_point now, Clock::duration gap) {
  const double seconds = ToSeconds(gap);
  for (const Tally* tally : {&active_, &quiet_}) {
    if (now - gap - tally->time > kMaxAgeOfTally) continue;
    for (const auto& [wait, threads] : tally->waits) {
      ledger_.AddByClass(wait, threads * seconds);
      ledger_.AddByOrigin(wait, {threads * seconds, threads});
    }
    if (!ledger_.IsOn(Feature::kHolders)) continue;
    for (const auto& [labels, threads] : tally->holders)
      ledger_.AddHolder(labels, threads * seconds);
  }
}

void Census::Look(Java& java, Clock::time_point now, const Coverage& coverage) {
  using Scope = VirtualThreadList::Scope;
  Java frame(vm_, java.env());
  JNIEnv* env = java.env();
  std::erase_if(recent_,
                [now](const auto& item) { return now - item.second.time > kMaxAgeOfTally; });
  Groups groups;
  // The wrapper of Unsafe.park times the pinned threads that park, and the others are found below.
  const auto add_unmounted = [&](jthread thread, const ThreadState& state, double weight) {
    if (!state.is_unmounted) return false;
    // Before JDK 24, a thread that holds a monitor keeps its carrier.
    const bool may_hold = vm_.version() >= 24 && state.wait != WaitKind::kMonitor;
    if (may_hold) others_.push_back(thread);
    return Add(env, groups, {thread, state, weight}, true, coverage) || may_hold;
  };
  mounted_.clear();
  others_.clear();
  if (now - quiet_.time >= QuietExecutors::kTimeBetweenReads) {
    quiet_.live_threads = inspector_.virtual_threads.ForEach(frame, Scope::kQuiet, add_unmounted);
    Fill(frame, quiet_, std::exchange(groups, {}), now);
  }
  for (jthread platform_thread : inspector_.threads.PlatformThreads(frame)) {
    jthread thread = inspector_.threads.Mounted(frame, platform_thread);
    const ThreadState state = inspector_.threads.Read(frame, thread);
    if (state.wait != WaitKind::kMonitor)
      (thread == platform_thread ? others_ : mounted_).push_back(thread);
    if (!state.wait || !IsOnMonitor(*state.wait) || state.is_unmounted) continue;
    Add(env, groups, {thread, state, 1}, state.is_pinned, coverage);
  }
  active_.live_threads = inspector_.virtual_threads.ForEach(frame, Scope::kActive, add_unmounted);
  Fill(frame, active_, groups, now);
}

bool Census::Add(JNIEnv* env, Groups& groups, const Member& member, bool is_virtual,
                 const Coverage& coverage) const {
  const ThreadState& state = member.state;
  if (!state.wait) return false;
  const WaitKind kind = *state.wait;
  const bool has_events = IsOnMonitor(kind) ? coverage.has_monitor_events
                                            : kind == WaitKind::kLock && coverage.has_mount_events;
  const Wait wait{kind, state.is_pinned, has_events};
  if (!ledger_.NeedsOrigin(wait) && (has_events || !ledger_.Times(kind))) return false;
  GroupKey key{kind, state.is_pinned, is_virtual, has_events};
  if (state.blocker != nullptr) {
    jclass type = env->GetObjectClass(state.blocker);
    key.blocker_class = vm_.Signature(type).get();
    env->DeleteLocalRef(type);
  }
  groups[std::move(key)].push_back(member);
  return true;
}

void Census::Fill(Java& java, Tally& tally, const Groups& groups, Clock::time_point now) {
  CountEnded(java, tally);
  tally.time = now;
  tally.waits.clear();
  tally.holders.clear();
  std::vector<const Groups::value_type*> chosen;
  for (const auto& group : groups) chosen.push_back(&group);
  const double scale = inspector_.random.Keep(chosen, kMaxGroups);
  for (const auto* group : chosen) AddGroup(java, tally, group->first, group->second, scale);
}

void Census::AddGroup(Java& java, Tally& tally, const GroupKey& key,
                      const std::vector<Member>& members, double scale) {
  double total = 0;
  for (const Member& member : members) total += member.weight;
  const bool is_blocked = IsBlocked(key.kind);
  const size_t samples = is_blocked ? std::min(members.size(), kSamplesOfBlocked) : 1;
  const double threads = total * scale / static_cast<double>(samples);

  for (size_t i = 0; i < samples; ++i) {
    Java frame(vm_, java.env());
    const bool takes_all = samples == members.size() && total == static_cast<double>(samples);
    const Member& member = takes_all ? members[i] : Choose(members, total);
    // Most groups that are not blocked are idle workers, which are there all the time.
    const auto recent = recent_.find(key);
    const bool is_fresh = !is_blocked && recent != recent_.end() &&
                          tally.time - recent->second.time < kTimeBetweenIdleSamples;
    std::optional<Wait> wait = is_fresh ? std::nullopt : Examine(frame, key, member);
    if (wait) {
      recent_[key] = {tally.time, *wait};
    } else if (recent != recent_.end()) {
      wait = recent->second.wait;
    } else {
      wait = Wait{key.kind, key.is_pinned, key.counts_only_as_pinned,
                  key.blocker_class.empty() ? kUnspecified : key.blocker_class,
                  origins_.unspecified()};
    }
    if (ledger_.NeedsHolder(*wait)) {
      if (auto labels = FindHolder(frame, member.thread, *wait)) {
        tally.holders.emplace_back(*std::move(labels), threads);
      }
    }
    if (ledger_.Times(key.kind)) {
      Followed& followed = tally.followed.emplace_back();
      followed.thread.Reset(java.env(), member.thread);
      followed.wait = *wait;
      followed.weight = threads;
    }
    tally.waits.emplace_back(*std::move(wait), threads);
  }
}

const Census::Member& Census::Choose(const std::vector<Member>& members, double total) {
  double position = inspector_.random.Fraction() * total;
  for (const Member& member : members) {
    position -= member.weight;
    if (position < 0) return member;
  }
  return members.back();
}

std::optional<Wait> Census::Examine(Java& java, const GroupKey& key, const Member& member) {
  Wait wait{key.kind, key.is_pinned, key.counts_only_as_pinned, key.blocker_class,
            origins_.unspecified()};
  if (IsOnMonitor(key.kind)) {
    wait.lock_class =
        inspector_.ClassOfLock(java, member.thread, member.state).value_or(kUnspecified);
  }
  if (ledger_.NeedsOrigin(wait)) {
    Stack stack = inspector_.StackOf(java, member.thread);
    if (stack.At(0) == nullptr || (!IsOnMonitor(key.kind) && !DepthOfLockCall(stack)))
      return std::nullopt;
    wait.origin = origins_.Find(stack, key.kind, key.is_pinned);
  }
  const bool is_same = inspector_.threads.Read(java, member.thread).wait == key.kind;
  return is_same ? std::optional(std::move(wait)) : std::nullopt;
}

std::optional<std::string> Census::FindHolder(Java& java, jthread waiter, const Wait& wait) {
  const Frame& taker = wait.origin->taker;
  std::optional<std::string> labels = holders_.Find(java, waiter, taker);
  if (labels || wait.kind != WaitKind::kMonitor) return labels;
  inspector_.random.Shuffle(mounted_);
  inspector_.random.Shuffle(others_);
  constexpr size_t kMaxMounted = 8;
  std::vector<jthread> candidates(
      mounted_.begin(),
      mounted_.begin() + static_cast<ptrdiff_t>(std::min(mounted_.size(), kMaxMounted)));
  candidates.insert(candidates.end(), others_.begin(), others_.end());
  return holders_.Search(java, {true, wait.lock_class, taker}, candidates);
}

void Census::CountEnded(Java& java, Tally& tally) {
  for (; !tally.followed.empty(); tally.followed.pop_back()) {
    Followed& followed = tally.followed.back();
    Java frame(vm_, java.env());
    jthread thread = followed.thread.Get(java.env());
    followed.thread.Reset(java.env());
    const bool has_ended =
        thread == nullptr || inspector_.threads.Read(frame, thread).wait != followed.wait.kind;
    ledger_.Count(followed.wait, has_ended ? inspector_.random.Round(followed.weight) : 0);
  }
}

}  // namespace vmpulse::jvm

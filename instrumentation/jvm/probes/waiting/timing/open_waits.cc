#include "jvm/probes/waiting/timing/open_waits.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

namespace vmpulse::jvm {
namespace {

constexpr size_t kStacksPerTick = 4;
constexpr size_t kStacksPerStop = 32;
constexpr size_t kHoldersPerTick = 2;
constexpr Clock::duration kLongIfWalksStop = std::chrono::seconds(1);

// A tick is late after a pause of the collector, and threads then pile up for a moment. They must
// not stand for the whole pause.
constexpr Clock::duration kMaxGapOfSample = std::chrono::milliseconds(200);

}  // namespace

void OpenWaits::AddTime(Java& java, Clock::time_point now, Clock::duration gap) {
  overdue_.clear();
  for (Stratum& stratum : strata_) stratum.members.clear();
  slots_.ForEach(true, [&](WaitSlot& slot) {
    if (!slots_.IsCurrent(slot) || HasMissedItsEnd(java, slot, now)) {
      slot.is_open = false;
    } else {
      AddTimeOf(slot, std::max(now, slot.start), gap);
    }
  });
  // The time of waits that have all ended must not go to the next thread that happens to wait.
  for (Stratum& stratum : strata_) {
    if (stratum.members.empty()) stratum.load = {};
  }
}

void OpenWaits::AddTimeOf(WaitSlot& slot, Clock::time_point now, Clock::duration gap) {
  const Wait& wait = slot.wait;
  const double exact = ToSeconds(now - std::exchange(slot.timed_until, now));
  ledger_.AddByClass(wait, exact);

  // As a sample, a wait stands for the whole gap, which makes up for those that no tick sees.
  const Clock::duration age = now - slot.start;
  const Load sample{
      slot.is_earlier ? exact : ToSeconds(age >= gap ? gap : std::min(gap, kMaxGapOfSample)), 1};
  if (ledger_.NeedsHolder(wait)) strata_[kHolders].Add(slot, sample);
  if (wait.origin) return ledger_.AddByOrigin(wait, slot.is_sampled ? sample : Load{exact, 1});
  const bool needs_class = wait.kind == WaitKind::kMonitor && wait.lock_class.empty();
  if (!ledger_.NeedsOrigin(wait) && !needs_class) return;

  // A short wait would be over before the poller could read its stack, so its own thread does that
  // on waking. Where the poller would have to stop the JVM, it gives the thread more time.
  const bool is_long = slot.is_earlier || age >= (walks_.stops_jvm() ? kLongIfWalksStop : gap);
  if (is_long && slot.owed.seconds > 0) overdue_.push_back({&slot, slot.start});
  if (IsBlocked(wait.kind))
    return strata_[is_long ? kLongBlocked : kShortBlocked].Add(slot, sample);
  strata_[is_long ? kLongOther : kShortOther].Add(slot, sample);
}

// The JVM's events can be unpaired, and such a wait would count for ever.
bool OpenWaits::HasMissedItsEnd(Java& java, WaitSlot& slot, Clock::time_point now) {
  if (slot.source != Source::kMonitorEvents || now < slot.next_check ||
      !inspector_.threads.is_started()) {
    return false;
  }
  slot.next_check = now + (now - slot.start);
  Java frame(vm_, java.env());
  jthread thread = slot.thread.Get(java.env());
  const auto kind = thread == nullptr ? std::nullopt : inspector_.threads.Read(frame, thread).wait;
  return !kind || !IsOnMonitor(*kind);
}

void OpenWaits::Sample(Java& java) {
  std::vector<Member> to_read = overdue_;
  for (const auto index : {kShortBlocked, kShortOther, kLongBlocked, kLongOther}) {
    const bool is_long = index == kLongBlocked || index == kLongOther;
    const Load share =
        Choose(strata_[index], is_long && walks_.stops_jvm() ? kStacksPerStop : kStacksPerTick);
    for (const Member& member : strata_[index].members) {
      // The thread of a very short wait may have left it already, and its share is then lost.
      const std::unique_lock lock = LockIfOpen(member);
      if (!lock) continue;
      if (is_long && member.slot->owed.seconds == 0) to_read.push_back(member);
      member.slot->owed += share;
    }
  }
  ReadStacks(java, to_read);
  SampleHolders(java);
}

Load OpenWaits::Choose(Stratum& stratum, size_t count) {
  inspector_.random.Keep(stratum.members, count);
  const auto chosen = static_cast<double>(std::max<size_t>(stratum.members.size(), 1));
  return std::exchange(stratum.load, {}) * (1 / chosen);
}

void OpenWaits::ReadStacks(Java& java, const std::vector<Member>& members) {
  Java frame(vm_, java.env());
  std::vector<Member> open;
  std::vector<jthread> threads;
  std::vector<Wait> waits;
  for (const Member& member : members) {
    const std::unique_lock lock = LockIfOpen(member);
    jthread thread = lock ? member.slot->thread.Get(java.env()) : nullptr;
    if (thread == nullptr) continue;
    open.push_back(member);
    threads.push_back(thread);
    waits.push_back(member.slot->wait);
  }
  std::vector<Stack> stacks = inspector_.StacksOf(frame, threads);
  for (size_t i = 0; i < open.size(); ++i) {
    Wait& wait = waits[i];
    wait.origin = origins_.Find(stacks[i], wait.kind, wait.is_pinned);
    const bool needs_class = wait.kind == WaitKind::kMonitor && wait.lock_class.empty();
    if (needs_class) {
      wait.lock_class =
          inspector_.ClassOfLock(frame, threads[i], {wait.kind}).value_or(kUnspecified);
    }
    WaitSlot& slot = *open[i].slot;
    const std::unique_lock lock = LockIfOpen(open[i]);
    if (!lock) continue;  // Its own thread has added what it owed.
    const Load owed = std::exchange(slot.owed, {});
    if (needs_class) ledger_.AddByClass(wait, owed.seconds);
    ledger_.AddByOrigin(wait, owed);
    slot.wait = std::move(wait);
    slot.is_sampled = true;
  }
}

void OpenWaits::SampleHolders(Java& java) {
  Stratum& stratum = strata_[kHolders];
  const Load share = Choose(stratum, walks_.stops_jvm() ? 1 : kHoldersPerTick);
  for (const Member& member : stratum.members) {
    Java frame(vm_, java.env());
    // Any wait of this thread will do, so that short ones are not left out.
    std::unique_lock lock(member.slot->mutex, std::try_to_lock);
    if (!lock) continue;
    const WaitSlot& slot = *member.slot;
    jthread waiter = slot.thread.Get(java.env());
    const bool has_origin = slot.is_open && slot.wait.origin && IsBlocked(slot.wait.kind);
    const Frame taker = has_origin ? slot.wait.origin->taker : slot.last_taker;
    lock.unlock();
    if (waiter == nullptr) continue;
    if (const auto labels = holders_.Find(frame, waiter, taker))
      ledger_.AddHolder(*labels, share.seconds);
  }
}

std::unique_lock<std::mutex> OpenWaits::LockIfOpen(const Member& member) {
  std::unique_lock lock(member.slot->mutex, std::try_to_lock);
  if (lock && (!member.slot->is_open || member.slot->start != member.start)) lock.unlock();
  return lock;
}

}  // namespace vmpulse::jvm

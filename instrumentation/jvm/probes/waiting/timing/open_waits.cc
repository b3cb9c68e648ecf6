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

void OpenWaits::AddTime(Java& java, Clock::time_point now, Clock::duration gap, bool will_sample) {
  stand_ins_.Clear();
  if (!will_sample) slots_.ForEach(true, [this](const WaitSlot& slot) { stand_ins_.Note(slot); });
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
  if (ledger_.NeedsHolder(wait) && (wait.origin || !slot.was_idle_while_blocked))
    AddToHolder(slot, sample);
  if (wait.origin) return ledger_.AddByOrigin(wait, slot.is_sampled ? sample : Load{exact, 1});
  const bool needs_class = wait.kind == WaitKind::kMonitor && wait.lock_class.empty();
  if (!ledger_.NeedsOrigin(wait) && !needs_class) return;
  if (const Wait* stand_in = stand_ins_.Like(slot)) {
    if (needs_class) ledger_.AddByClass(*stand_in, sample.seconds);
    return ledger_.AddByOrigin(*stand_in, sample);
  }

  // A short wait would be over before the poller could read its stack, so its own thread does that
  // on waking. Where the poller would have to stop the JVM, it gives the thread more time.
  const bool is_long = slot.is_earlier || age >= (walks_.stops_jvm() ? kLongIfWalksStop : gap);
  if (is_long && slot.owed.seconds > 0) overdue_.push_back({&slot, slot.start});
  if (IsBlocked(wait.kind))
    return strata_[is_long ? kLongBlocked : kShortBlocked].Add(slot, sample);
  strata_[is_long ? kLongOther : kShortOther].Add(slot, sample);
}

void OpenWaits::AddToHolder(WaitSlot& slot, const Load& sample) {
  const std::string* labels = stand_ins_.HolderOf(slot);
  if (labels == nullptr) return strata_[kHolders].Add(slot, sample);
  if (!labels->empty()) ledger_.AddHolder(*labels, sample.seconds);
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
      if (is_long) to_read.push_back(member);
      member.slot->owed += share;
    }
  }
  // A waiter's stack tells which of the owner's locks it wants.
  const Load holder_share = Choose(strata_[kHolders], walks_.stops_jvm() ? 1 : kHoldersPerTick);
  for (const Member& member : strata_[kHolders].members) {
    const std::unique_lock lock = LockIfOpen(member);
    const bool is_unread = lock && !member.slot->wait.origin;
    if (is_unread && (member.slot->is_earlier || Clock::now() - member.start > kLongIfWalksStop))
      to_read.push_back(member);
  }
  std::ranges::sort(to_read, {}, &Member::slot);
  to_read.erase(std::ranges::unique(to_read, {}, &Member::slot).begin(), to_read.end());
  ReadStacks(java, to_read);
  SampleHolders(java, holder_share.seconds);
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
    if (IsBlocked(wait.kind)) slot.was_idle_while_blocked = wait.origin->is_idle_while_blocked;
    slot.wait = std::move(wait);
    slot.is_sampled = true;
  }
}

void OpenWaits::SampleHolders(Java& java, double seconds_each) {
  for (const Member& member : strata_[kHolders].members) {
    Java frame(vm_, java.env());
    // Any wait of this thread will do, so that short ones are not left out.
    std::unique_lock lock(member.slot->mutex, std::try_to_lock);
    if (!lock) continue;
    const WaitSlot& slot = *member.slot;
    jthread waiter = slot.thread.Get(java.env());
    if (slot.is_open && !ledger_.NeedsHolder(slot.wait)) continue;
    const bool has_origin = slot.is_open && slot.wait.origin && IsBlocked(slot.wait.kind);
    const Frame taker = has_origin ? slot.wait.origin->taker : slot.last_taker;
    const std::string group(StandIns::GroupOf(slot));
    lock.unlock();
    if (waiter == nullptr) continue;
    const std::optional<std::string> labels = holders_.Find(frame, waiter, taker);
    if (labels) ledger_.AddHolder(*labels, seconds_each);
    stand_ins_.RecordHolder(group, labels.value_or(""));
  }
}

std::unique_lock<std::mutex> OpenWaits::LockIfOpen(const Member& member) {
  std::unique_lock lock(member.slot->mutex, std::try_to_lock);
  if (lock && (!member.slot->is_open || member.slot->start != member.start)) lock.unlock();
  return lock;
}

}  // namespace vmpulse::jvm

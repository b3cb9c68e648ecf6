#include "jvm/labels/label_cap.h"

#include <vmpulse/vmpulse.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// The heaviest candidates stay from one poll to the next, and the other places go to newcomers.
constexpr size_t kMaxCandidates = 512;
constexpr size_t kCandidatesKept = 128;

// The key 0 means no candidate.
uint64_t KeyOf(std::string_view value) { return std::hash<std::string_view>()(value) | 1; }

}  // namespace

LabelCap::~LabelCap() {
  for (const Member* member : members_) delete member;
}

LabelCap::Placement LabelCap::Find(std::string_view value) {
  const uint64_t key = KeyOf(value);
  if (const Slot slot = Lookup(key)) return {slot};
  if (size_ >= limit_) return {Lookup(key)};  // It may have just got the last slot.
  const std::lock_guard lock(mutex_);
  if (const Slot slot = Lookup(key)) return {slot};
  if (candidates_.contains(key)) return {0, key};
  if (admission_.IsFirstCome(room())) return {Admit(key, value)};
  if (candidates_.size() >= kMaxCandidates) return {};
  candidates_[key].value = value;
  return {0, key};
}

LabelCap::Placement LabelCap::FindClass(std::string_view name) {
  constexpr uint64_t kSlotMask = std::bit_ceil(kMaxSeries + 1) - 1;
  const uint64_t hash = std::hash<std::string_view>()(name);
  std::atomic<uint64_t>& alias = aliases_[hash % aliases_.size()];
  const uint64_t difference = alias ^ (hash & ~kSlotMask);
  if (difference != 0 && difference <= kSlotMask) return {static_cast<Slot>(difference)};
  const Placement placement = Find(ClassLabel(name));
  if (placement.slot != 0) alias = (hash & ~kSlotMask) | placement.slot;
  return placement;
}

LabelCap::Slot LabelCap::FindLevel(std::string_view value, double level, double family) {
  const uint64_t key = KeyOf(value);
  const std::lock_guard lock(mutex_);
  if (const Slot slot = Lookup(key)) return slot;
  return admission_.AdmitsLevel(level, family, room()) ? Admit(key, value) : 0;
}

LabelCap::Placement LabelCap::AddWeight(const Placement& placement, double weight) {
  weight_in_this_poll_.fetch_add(weight, std::memory_order_relaxed);
  if (placement.key == 0) return placement;
  const std::lock_guard lock(mutex_);
  if (const auto found = candidates_.find(placement.key); found != candidates_.end()) {
    found->second.weight.in_this_poll += weight;
  }
  return placement;
}

size_t LabelCap::AddSink(Sink sink) {
  sinks_.push_back(std::move(sink));
  return sinks_.size() - 1;
}

void LabelCap::Hold(const Placement& placement, size_t sink, double amount) {
  if (placement.key == 0) return sinks_[sink](0, amount);
  std::unique_lock lock(mutex_);
  if (const auto found = candidates_.find(placement.key); found != candidates_.end()) {
    found->second.in_this_poll.at(sink) += amount;
    return;
  }
  lock.unlock();
  sinks_[sink](Lookup(placement.key), amount);  // A poll has admitted or dropped the candidate.
}

const char* LabelCap::Label(Slot slot) const {
  return slot == 0 ? VMPULSE_OVERFLOW : members_[slot]->value.c_str();
}

void LabelCap::EndPoll(Seconds interval, bool is_last) {
  std::unique_lock lock(mutex_);
  const auto due = Settle(interval, is_last);
  lock.unlock();
  for (const auto& [slot, amounts] : due) {
    for (size_t sink = 0; sink < sinks_.size(); ++sink) {
      if (amounts.at(sink) > 0) sinks_[sink](slot, amounts.at(sink));
    }
  }
}

std::vector<std::pair<LabelCap::Slot, LabelCap::Amounts>> LabelCap::Settle(Seconds interval,
                                                                           bool is_last) {
  weight_.in_this_poll = weight_in_this_poll_.exchange(0);
  std::vector<std::pair<double, uint64_t>> heaviest;
  heaviest.reserve(candidates_.size());
  for (const auto& [key, candidate] : candidates_)
    heaviest.emplace_back(candidate.weight.Sum(), key);
  std::ranges::sort(heaviest, std::greater());

  std::vector<std::pair<Slot, Amounts>> due;
  size_t kept = 0;
  for (const auto& [sum, key] : heaviest) {
    Candidate& candidate = candidates_.at(key);
    const bool is_admitted = admission_.AdmitsRate(candidate.weight, weight_, interval, room());
    const Slot slot = is_admitted ? Admit(key, candidate.value) : 0;
    due.emplace_back(slot, candidate.in_last_poll);
    if (is_admitted || is_last || ++kept > kCandidatesKept) {
      due.emplace_back(slot, candidate.in_this_poll);
      candidates_.erase(key);
    } else {
      candidate.in_last_poll = std::exchange(candidate.in_this_poll, {});
      candidate.weight.EndPoll(interval);
    }
  }
  weight_.EndPoll(interval);
  return due;
}

LabelCap::Slot LabelCap::Lookup(uint64_t key) const {
  for (uint64_t place = key >> 1;; ++place) {
    const Slot slot = index_[place % kIndexSize];
    if (slot == 0 || members_[slot]->key == key) return slot;
  }
}

LabelCap::Slot LabelCap::Admit(uint64_t key, std::string_view value) {
  const auto slot = static_cast<Slot>(size_ + 1);
  members_[slot] = new Member{key, std::string(value)};
  uint64_t place = key >> 1;
  while (index_[place % kIndexSize] != 0) ++place;
  index_[place % kIndexSize] = slot;
  size_ = slot;
  return slot;
}

}  // namespace vmpulse::jvm

#include "jvm/labels/label_cap.h"

#include <vmpulse/vmpulse.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "jvm/labels/names.h"

namespace vmpulse::jvm {
namespace {

// A candidate is hot in a round if it has at least this share of the round's weight.
constexpr double kHotShare = 0.02;
// A hot round adds 1 to a candidate's score, and any other round subtracts this much. It is small,
// so that regular bursts still add up.
constexpr double kCooling = 0.125;
constexpr double kMaxHotRounds = 12;
constexpr int kMaxVotes = 1000;

constexpr double kFirstReleaseSeconds = 10 * 60;
constexpr double kLastReleaseSeconds = 7 * 24 * 3600;

// Returns the score that a candidate needs, given the share of slots that are used. It is 1 for the
// first half of the slots, and then rises evenly to kMaxHotRounds.
double HotRoundsNeeded(double used) {
  return 1 + std::max(0.0, used - 0.5) * 2 * (kMaxHotRounds - 1);
}

// Returns the uptime from which the next slot is available. The slots of the last quarter become
// available one by one, at times that grow by a constant factor.
double ReleaseSeconds(double used) {
  if (used < 0.75) return 0;
  return kFirstReleaseSeconds *
         std::pow(kLastReleaseSeconds / kFirstReleaseSeconds, (used - 0.75) * 4);
}

}  // namespace

LabelCap::~LabelCap() {
  for (const Member* member : members_) delete member;
}

LabelCap::Placement LabelCap::Find(std::string_view value) {
  const uint64_t key = std::hash<std::string_view>()(value) | 1;  // The key 0 means no candidate.
  if (const Slot slot = Lookup(key, value)) return {slot};
  if (HasFirstComeSlot()) {
    const std::lock_guard lock(mutex_);
    if (HasFirstComeSlot()) return {Admit(key, value)};
  }
  // Another thread may have given it the last free slot meanwhile.
  if (const Slot slot = Lookup(key, value)) return {slot};
  return {0, Nominate(key, value), key};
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

LabelCap::Slot LabelCap::AddWeight(const Placement& placement, double weight) {
  weight_.fetch_add(weight, std::memory_order_relaxed);
  Candidate& candidate = candidates_[placement.candidate];
  if (placement.key != 0 && candidate.key == placement.key) {
    candidate.weight.fetch_add(weight, std::memory_order_relaxed);
  }
  return placement.slot;
}

const char* LabelCap::Label(Slot slot) const {
  return slot == 0 ? VMPULSE_OVERFLOW : members_[slot]->value.c_str();
}

void LabelCap::EndRound(std::chrono::duration<double> uptime) {
  const std::lock_guard lock(mutex_);
  const double seconds = (uptime - std::exchange(round_start_, uptime)).count();
  const double least_hot = std::max(weight_.exchange(0) * kHotShare, least_hot_rate_ * seconds);
  std::vector<std::pair<double, Candidate*>> hot;
  for (Candidate& candidate : candidates_) {
    const double weight = candidate.weight.exchange(0);
    const bool is_hot = candidate.key != 0 && weight > 0 && weight >= least_hot;
    candidate.hot_rounds = std::max(0.0, candidate.hot_rounds + (is_hot ? 1 : -kCooling));
    candidate.votes = is_hot ? kMaxVotes : candidate.votes / 8;
    if (is_hot) hot.emplace_back(weight, &candidate);
  }
  std::ranges::sort(hot, std::greater());
  for (const auto& [weight, candidate] : hot) {
    const double used = UsedShare();
    if (used >= 1 || uptime.count() < ReleaseSeconds(used)) break;
    if (candidate->hot_rounds < HotRoundsNeeded(used)) continue;
    Admit(candidate->key.exchange(0), candidate->value);
    candidate->votes = 0;
  }
}

LabelCap::Slot LabelCap::Lookup(uint64_t key, std::string_view value) const {
  for (uint64_t place = key >> 1;; ++place) {
    const Slot slot = index_[place % kIndexSize];
    if (slot == 0 || (members_[slot]->key == key && members_[slot]->value == value)) return slot;
  }
}

// A value hashes to two entries of the table of candidates. If it is in neither, it takes a vote
// from the weaker of the two, and replaces that candidate once it has no votes left.
uint16_t LabelCap::Nominate(uint64_t key, std::string_view value) {
  const std::array places = {static_cast<uint16_t>((key >> 16) % kCandidates),
                             static_cast<uint16_t>((key >> 32) % kCandidates)};
  for (const uint16_t place : places) {
    if (candidates_[place].key != key) continue;
    if (candidates_[place].votes < kMaxVotes) ++candidates_[place].votes;
    return place;
  }
  const uint16_t place =
      std::ranges::min(places, {}, [this](uint16_t p) { return candidates_[p].votes.load(); });
  Candidate& candidate = candidates_[place];
  if (candidate.votes > 0) {
    --candidate.votes;
  } else if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
    candidate.value = value;
    candidate.hot_rounds = 0;
    candidate.weight = 0;
    candidate.votes = 1;
    candidate.key = key;
  }
  return place;
}

LabelCap::Slot LabelCap::Admit(uint64_t key, std::string_view value) {
  if (const Slot slot = Lookup(key, value)) return slot;
  const auto slot = static_cast<Slot>(size_ + 1);
  members_[slot] = new Member{key, std::string(value)};
  uint64_t place = key >> 1;
  while (index_[place % kIndexSize] != 0) ++place;
  index_[place % kIndexSize] = slot;
  size_ = slot;
  return slot;
}

}  // namespace vmpulse::jvm

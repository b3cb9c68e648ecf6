#include "jvm/probes/waiting/timing/stand_ins.h"

#include <algorithm>
#include <utility>

namespace vmpulse::jvm {
namespace {

constexpr size_t kStandInsOfGroup = 32;
constexpr size_t kMaxGroupsWithHolder = 64;

}  // namespace

void StandIns::Note(const WaitSlot& slot) {
  if (!IsBlocked(slot.wait.kind)) return;
  auto found = groups_.find(GroupOf(slot));
  if (found == groups_.end()) found = groups_.emplace(GroupOf(slot), Group()).first;
  Group& group = found->second;
  group.oldest_start = std::min(group.oldest_start, slot.start);
  if (!slot.wait.origin) return;
  const size_t place = random_.Below(++group.known);
  if (group.sample.size() < kStandInsOfGroup) {
    group.sample.push_back(slot.wait);
  } else if (place < kStandInsOfGroup) {
    group.sample[place] = slot.wait;
  }
}

void StandIns::RecordHolder(std::string_view group, std::string labels) {
  if (holders_.size() >= kMaxGroupsWithHolder) holders_.clear();
  holders_[std::string(group)] = {Clock::now(), std::move(labels)};
}

const Wait* StandIns::Like(const WaitSlot& slot) {
  const auto group = groups_.find(GroupOf(slot));
  if (group == groups_.end() || group->second.sample.empty()) return nullptr;
  const Wait& wait = group->second.sample[random_.Below(group->second.sample.size())];
  return wait.kind == slot.wait.kind ? &wait : nullptr;
}

// The last holder stands only while a thread that was blocked back then still is.
const std::string* StandIns::HolderOf(const WaitSlot& slot) const {
  const auto group = groups_.find(GroupOf(slot));
  const auto holder = holders_.find(GroupOf(slot));
  if (group == groups_.end() || holder == holders_.end()) return nullptr;
  return group->second.oldest_start <= holder->second.time ? &holder->second.labels : nullptr;
}

}  // namespace vmpulse::jvm

#include "jvm/mbeans/series/reading.h"

#include <utility>

namespace vmpulse::jvm::mbeans {

bool Reading::Keep(size_t slot, double value) {
  if (slot >= previous_.size()) return false;
  const Entry& entry = previous_[slot];
  if (entry.drop == Drop::kLimit && maker_.HasRoom(entry.rule)) return false;
  entries.push_back({entry.series, value, entry.rule, entry.drop});
  return true;
}

void Reading::Add(uint32_t rule, double value, std::span<std::string> texts) {
  Series series;
  Entry entry{nullptr, value, rule, maker_.Describe(rule, texts, series)};
  if (entry.drop == Drop::kNone) {
    entry.series = FindPrevious(rule, series);
    if (!entry.series) entry.series = maker_.Admit(rule, std::move(series));
    if (!entry.series) entry.drop = Drop::kLimit;
  }
  entries.push_back(std::move(entry));
}

std::shared_ptr<const Series> Reading::FindPrevious(uint32_t rule, const Series& series) {
  const auto is_same = [&](const Entry& entry) {
    return entry.series && entry.rule == rule && *entry.series == series;
  };
  if (entries.size() < previous_.size() && is_same(previous_[entries.size()])) {
    return previous_[entries.size()].series;
  }
  if (!std::exchange(is_indexed_, true)) {
    for (const Entry& entry : previous_) {
      if (entry.series) by_subject_.emplace(entry.series->subject, &entry);
    }
  }
  const auto found = by_subject_.find(series.subject);
  return found != by_subject_.end() && is_same(*found->second) ? found->second->series : nullptr;
}

}  // namespace vmpulse::jvm::mbeans

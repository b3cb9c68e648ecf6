#include "jvm/mbeans/series/families.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "jvm/mbeans/series/naming.h"

namespace vmpulse::jvm::mbeans {
namespace {

using segment::ReadingKind;

bool IsNegativeCounter(const Family& family, const Entry& entry) {
  return family.kind == ReadingKind::kCounter && entry.value < 0;
}

bool HaveDistinctLabels(std::span<const Entry* const> members) {
  std::unordered_set<std::string_view> seen(members.size());
  return std::ranges::all_of(
      members, [&seen](const Entry* entry) { return seen.insert(entry->series->labels).second; });
}

void DropDuplicates(Family& family, Drops& drops) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  std::erase_if(family.members, [&](const Entry* entry) {
    if (seen.emplace(entry->series->labels, entry->series->subject).second) return false;
    ++drops[{Drop::kDuplicate, entry->rule}];
    return true;
  });
}

std::string LabelsWithSubject(const Series& series) {
  Labels labels = DecodeLabels(series.labels);
  labels.emplace_back(kSubjectLabel, series.subject);
  std::ranges::sort(labels);
  return EncodeLabels(labels);
}

}  // namespace

std::string Family::Name() const {
  return heading->stem + (kind == ReadingKind::kCounter ? "_total" : "");
}

std::vector<Family> Group(std::span<const Entry* const> entries, size_t max_families,
                          Drops& drops) {
  std::vector<Family> families;
  std::unordered_map<std::string_view, size_t> positions;
  for (const Entry* entry : entries) {
    if (!entry->series) {
      ++drops[{entry->drop, entry->rule}];
      continue;
    }
    const Heading& heading = *entry->series->heading;
    if (families.size() == max_families && !positions.contains(heading.stem)) {
      ++drops[{Drop::kLimit, entry->rule}];
      continue;
    }
    const auto [position, is_new] = positions.try_emplace(heading.stem, families.size());
    if (is_new) families.push_back({&heading, heading.kind, false, {}});
    Family& family = families[position->second];
    if (family.kind != heading.kind) family.kind = ReadingKind::kUntyped;
    family.members.push_back(entry);
  }
  for (Family& family : families) {
    family.needs_subjects = !HaveDistinctLabels(family.members);
    if (family.needs_subjects) DropDuplicates(family, drops);
  }
  return families;
}

void AppendFamily(const Family& family, std::string& out) {
  const auto count = static_cast<uint32_t>(family.members.size());
  AppendBytes(segment::ReadingFamilyHeader{family.kind, count}, out);
  AppendText(family.Name(), out);
  AppendText(family.heading->help, out);
  for (const Entry* entry : family.members) {
    if (family.needs_subjects) {
      out += LabelsWithSubject(*entry->series);
    } else {
      out += entry->series->labels;
    }
  }
}

void AppendValues(const Family& family, std::vector<uint64_t>& out) {
  for (const Entry* entry : family.members) {
    out.push_back(IsNegativeCounter(family, *entry) ? segment::kAbsentReading
                                                    : segment::EncodeReading(entry->value));
  }
}

void CountNegativeCounters(const Family& family, Drops& drops) {
  for (const Entry* entry : family.members) {
    if (IsNegativeCounter(family, *entry)) ++drops[{Drop::kNegativeCounter, entry->rule}];
  }
}

}  // namespace vmpulse::jvm::mbeans

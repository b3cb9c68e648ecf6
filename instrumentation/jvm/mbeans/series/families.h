// Groups series into families, as jmx_exporter does, and writes them out.
#ifndef VMPULSE_JVM_MBEANS_SERIES_FAMILIES_H_
#define VMPULSE_JVM_MBEANS_SERIES_FAMILIES_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "jvm/mbeans/series/series.h"

namespace vmpulse::jvm::mbeans {

// It points to entries, which must keep their places and their series while it is used.
struct Family {
  const Heading* heading = nullptr;                            // That of the first member.
  segment::ReadingKind kind = segment::ReadingKind::kUntyped;  // Untyped unless all members agree.
  bool needs_subjects = false;                                 // Some members have the same labels.
  std::vector<const Entry*> members;

  [[nodiscard]] std::string Name() const;
};

// Counts the entries that get no place in `drops`.
std::vector<Family> Group(std::span<const Entry* const> entries, size_t max_families, Drops& drops);

// These two add to the parts of a generation.
void AppendFamily(const Family& family, std::string& out);
void AppendValues(const Family& family, std::vector<uint64_t>& out);

// Such a counter is written as absent.
void CountNegativeCounters(const Family& family, Drops& drops);

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_FAMILIES_H_

// A series of an MBean, and why one may be left out.
#ifndef VMPULSE_JVM_MBEANS_SERIES_SERIES_H_
#define VMPULSE_JVM_MBEANS_SERIES_SERIES_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "format/readings.h"

namespace vmpulse::jvm::mbeans {

// What the series of a family mostly have in common.
struct Heading {
  std::string stem;  // The name, without the suffix of a counter.
  std::string help;
  segment::ReadingKind kind = segment::ReadingKind::kUntyped;

  auto operator<=>(const Heading&) const = default;
};

struct Series {
  std::shared_ptr<const Heading> heading;
  std::string labels;   // As they are written in a generation.
  std::string subject;  // The value of the label _objectname, if the family needs that.

  bool operator==(const Series&) const = default;
};

enum class Drop : uint8_t {
  kNone,
  kLimit,
  kBadName,
  kBadLabel,
  kBadTemplate,
  kDuplicate,
  kNegativeCounter
};

// The values of the label `reason`, in the order of Drop.
inline constexpr std::array kDropNames = {
    "", "limit", "bad_name", "bad_label", "bad_template", "duplicate", "negative_counter"};

// What one value of a bean gave. It has either a series or a reason to drop it.
struct Entry {
  std::shared_ptr<const Series> series;
  double value = 0;
  uint32_t rule = 0;  // Its position in the file.
  Drop drop = Drop::kNone;
};

// Numbers of dropped series, by the reason and the position of the rule.
using Drops = std::map<std::pair<Drop, uint32_t>, size_t>;

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_SERIES_H_

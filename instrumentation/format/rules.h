// The rules for a family's name, labels and bounds. The writer refuses a declaration that breaks
// them, and the exporter checks them again because it trusts no file.
#ifndef VMPULSE_FORMAT_RULES_H_
#define VMPULSE_FORMAT_RULES_H_

#include <algorithm>
#include <array>
#include <cfloat>
#include <span>
#include <string_view>

#include "format/layout.h"

namespace vmpulse::segment {

constexpr bool IsIdentifier(std::string_view name, bool allow_colon) {
  const auto allowed = [allow_colon](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (allow_colon && c == ':');
  };
  return !name.empty() && name.size() <= kMaxNameBytes && !name.starts_with("__") &&
         (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, allowed);
}

constexpr std::string_view RequiredSuffix(Type type) {
  if (type == Type::kCounter || type == Type::kFractionalCounter) return "_total";
  return type == Type::kInfo ? "_info" : "";
}

constexpr bool IsValidFamilyName(std::string_view name, Type type) {
  const std::string_view suffix = RequiredSuffix(type);
  return IsIdentifier(name, true) && name.ends_with(suffix) && name.size() > suffix.size();
}

// Returns a valid name without its required suffix. This is the family's name in OpenMetrics.
constexpr std::string_view Stem(std::string_view name, Type type) {
  name.remove_suffix(RequiredSuffix(type).size());
  return name;
}

// A family's samples are named by its stem and one of these suffixes, in the Prometheus text format
// or in OpenMetrics. No other family may use those names.
inline std::span<const std::string_view> ClaimedSuffixes(Type type) {
  static constexpr std::array<std::string_view, 3> kCounter = {"", "_total", "_created"};
  static constexpr std::array<std::string_view, 2> kInfo = {"", "_info"};
  static constexpr std::array<std::string_view, 5> kHistogram = {"", "_count", "_sum", "_created",
                                                                 "_bucket"};
  switch (type) {
    case Type::kCounter:
    case Type::kFractionalCounter:
      return kCounter;
    case Type::kInfo:
      return kInfo;
    case Type::kHistogram:
      return kHistogram;
    case Type::kSummary:
      return {kHistogram.data(), 4};
    default:
      return {kHistogram.data(), 1};
  }
}

// Whether the name belongs to the exporter, or could be mistaken for one of Prometheus' or the
// exporter's.
constexpr bool IsReservedFamilyName(std::string_view name) {
  return name == "up" || name.starts_with("scrape_") || name.starts_with("process_") ||
         name.starts_with("vmpulse_exporter_") || name.starts_with("vmpulse_vm_");
}

constexpr bool IsValidLabelName(std::string_view name) {
  constexpr std::array<std::string_view, 5> kReserved = {"vm", "pid", "container_id", "le",
                                                         "quantile"};
  return IsIdentifier(name, false) && std::ranges::find(kReserved, name) == kReserved.end();
}

constexpr bool AreValidLabelNames(std::span<const std::string_view> names) {
  return names.size() <= kMaxLabels && std::ranges::all_of(names, [names](std::string_view name) {
           return IsValidLabelName(name) && std::ranges::count(names, name) == 1;
         });
}

constexpr bool AreValidBounds(std::span<const double> bounds, Type type) {
  if (bounds.size() > (type == Type::kHistogram ? kMaxBounds : 0)) return false;
  double previous = -1;
  for (const double bound : bounds) {
    if (!(bound >= 0 && bound <= DBL_MAX && bound > previous)) return false;
    previous = bound;
  }
  return true;
}

}  // namespace vmpulse::segment

#endif  // VMPULSE_FORMAT_RULES_H_

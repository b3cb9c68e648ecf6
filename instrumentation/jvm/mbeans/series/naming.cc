#include "jvm/mbeans/series/naming.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/text.h"
#include "format/process_names.h"

namespace vmpulse::jvm::mbeans {
namespace {

using segment::ReadingKind;

std::string SafeName(std::string_view text, bool is_lowercase) {
  std::string name = !text.empty() && text[0] >= '0' && text[0] <= '9' ? "_" : "";
  for (const char c : text) {
    const bool is_letter = ToLower(c) >= 'a' && ToLower(c) <= 'z';
    if (is_letter || (c >= '0' && c <= '9') || c == ':') {
      name += is_lowercase ? ToLower(c) : c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

// OpenMetrics gives these suffixes a meaning, so jmx_exporter removes them whatever the type is.
std::string_view StemOf(std::string_view name) {
  for (const std::string_view suffix : {"_total", "_created", "_bucket", "_info"}) {
    if (name == suffix) return name.substr(1);
    if (name.ends_with(suffix)) return StemOf(name.substr(0, name.size() - suffix.size()));
  }
  return name;
}

bool IsFreeStem(const std::string& stem) {
  const auto starts = [&stem](std::string_view prefix) { return stem.starts_with(prefix); };
  if (starts("process_")) {
    return std::ranges::none_of(segment::kBareProcessNames,
                                [&stem](std::string_view name) { return StemOf(name) == stem; });
  }
  return !segment::IsReservedFamilyName(stem) && !starts("vmpulse_agent_") &&
         !starts("jmx_scrape_") && !starts("jmx_config_reload_");
}

}  // namespace

std::optional<Heading> HeadingOf(std::string_view name, std::string help,
                                 const mbean_rules::Rule& rule, const mbean_rules::RuleFile& file) {
  const std::string safe = SafeName(name, file.lowercase_names);
  if (safe.size() > segment::kMaxReadingTextBytes) return std::nullopt;
  const bool is_counter = file.infers_counters && safe.ends_with("_total");
  Heading heading{std::string(StemOf(safe)), std::move(help),
                  is_counter ? ReadingKind::kCounter : rule.kind};
  const char* suffix = heading.kind == ReadingKind::kCounter ? "_total" : "";
  if (!segment::IsIdentifier(heading.stem + suffix, true) || !IsFreeStem(heading.stem)) {
    return std::nullopt;
  }
  return heading;
}

bool CleanLabels(Labels& labels, const mbean_rules::RuleFile& file) {
  for (auto& [name, value] : labels) {
    name = SafeName(name, file.lowercase_label_names);
    // The exporter adds these. Prometheus has the same way out for `job` and `instance`.
    if (name == "vm" || name == "pid" || name == "container_id") name.insert(0, "exported_");
    if (!segment::IsValidReadingLabelName(name) || name == kSubjectLabel ||
        value.size() > segment::kMaxReadingTextBytes) {
      return false;
    }
  }
  std::ranges::sort(labels);
  return labels.size() < segment::kMaxReadingLabels &&
         std::ranges::adjacent_find(labels, {}, &Labels::value_type::first) == labels.end();
}

}  // namespace vmpulse::jvm::mbeans

// Makes valid names of what a rule's templates give, as jmx_exporter does.
#ifndef VMPULSE_JVM_MBEANS_SERIES_NAMING_H_
#define VMPULSE_JVM_MBEANS_SERIES_NAMING_H_

#include <optional>
#include <string>
#include <string_view>

#include "jvm/mbeans/series/encoding.h"
#include "jvm/mbeans/series/series.h"
#include "mbean_rules/rule_file.h"

namespace vmpulse::jvm::mbeans {

inline constexpr std::string_view kSubjectLabel = "_objectname";

// Returns nothing if the name is too long, or belongs to vmpulse or Prometheus.
std::optional<Heading> HeadingOf(std::string_view name, std::string help,
                                 const mbean_rules::Rule& rule, const mbean_rules::RuleFile& file);

// Makes the names valid, and sorts the labels. Returns false if a scrape cannot have them.
bool CleanLabels(Labels& labels, const mbean_rules::RuleFile& file);

}  // namespace vmpulse::jvm::mbeans

#endif  // VMPULSE_JVM_MBEANS_SERIES_NAMING_H_

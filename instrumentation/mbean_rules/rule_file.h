// A configuration file of jmx_exporter, as the agent and `vmpulse check-config` read it.
#ifndef VMPULSE_MBEAN_RULES_RULE_FILE_H_
#define VMPULSE_MBEAN_RULES_RULE_FILE_H_

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "format/readings.h"
#include "mbean_rules/pattern_facts.h"

namespace vmpulse::mbean_rules {

// All text in this file is valid UTF-8, and lines are counted from 1.
using TextPairs = std::vector<std::pair<std::string, std::string>>;

// The name, the help, the value and both halves of a label are templates of java.util.regex.
struct Rule {
  int line = 0;  // of the pattern if there is one; 0 for the rule that stands in for absent rules
  std::optional<std::string> pattern;
  PatternFacts facts;
  std::optional<std::string> name;
  std::optional<std::string> help;
  std::optional<std::string> value;  // never empty
  TextPairs labels;
  double value_factor = 1;
  segment::ReadingKind kind = segment::ReadingKind::kUntyped;
  bool snake_case = false;
  bool cache = false;
};

// An ObjectName, or a pattern of them.
struct BeanName {
  int line = 0;
  std::string text;
};

struct BeanAttributes {
  BeanName bean;
  std::vector<std::string> attributes;
};

struct ExtraMetric {
  std::string name;
  std::variant<bool, int64_t, double, std::string> value;
  std::optional<std::string> description;
};

struct Customizer {
  std::string domain;
  TextPairs properties;
  std::vector<std::string> attributes_as_labels;
  std::vector<ExtraMetric> extra_metrics;
};

// The defaults are those of an empty file.
struct RuleFile {
  std::vector<Rule> rules = {Rule()};
  std::optional<std::vector<BeanName>> included;  // every bean, if it is unset
  std::vector<BeanName> excluded;                 // has the domains that excludeJvmMetrics hides
  std::vector<BeanAttributes> included_attributes;
  std::vector<BeanAttributes> excluded_attributes;
  std::vector<Customizer> customizers;
  bool lowercase_names = false;
  bool lowercase_label_names = false;
  bool infers_counters = false;
  bool excludes_unsupported_attributes = true;
  bool excludes_jvm_metrics = false;
  std::chrono::seconds start_delay{};
  std::optional<std::chrono::seconds> scrape_timeout;

  // Whole messages for the user, such as one for each key that has no effect here.
  std::vector<std::string> warnings;
};

// Returns the contents of a file. It never waits for a FIFO or a device. Throws std::runtime_error.
std::string ReadRuleText(const std::string& path);

// Throws std::runtime_error, whose message starts with "PATH:LINE: ". It leaves the syntax of
// patterns and of ObjectNames to the JVM.
RuleFile ParseRuleFile(const std::string& path, std::string text);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_RULE_FILE_H_

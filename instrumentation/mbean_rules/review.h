// Finding, without a JVM, the mistakes in patterns, templates and ObjectNames that a JVM would
// find.
#ifndef VMPULSE_MBEAN_RULES_REVIEW_H_
#define VMPULSE_MBEAN_RULES_REVIEW_H_

#include <string>
#include <vector>

#include "mbean_rules/rule_file.h"

namespace vmpulse::mbean_rules {

// Each message starts with "PATH:LINE: ".
struct Review {
  std::vector<std::string> errors;    // Every JVM refuses the file for these, and may for others.
  std::vector<std::string> warnings;  // These include the file's own.
};

Review ReviewRuleFile(const std::string& path, const RuleFile& file);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_REVIEW_H_

// The references to groups in a rule's templates, such as "$1" and "${topic}".
#ifndef VMPULSE_MBEAN_RULES_TEMPLATES_H_
#define VMPULSE_MBEAN_RULES_TEMPLATES_H_

#include <string>
#include <vector>

#include "mbean_rules/patterns/syntax.h"
#include "mbean_rules/rule_file.h"

namespace vmpulse::mbean_rules {

struct GroupUse {
  bool uses_whole_subject = false;  // as $0 does
  int last_group = 0;
  std::vector<std::string> mistakes;  // For each, Java throws when the rule matches.
};

// `outline` is that of the rule's pattern.
GroupUse FindGroupUse(const Rule& rule, const Outline& outline);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_TEMPLATES_H_

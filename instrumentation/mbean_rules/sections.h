// The readers of the two long lists in a rule file.
#ifndef VMPULSE_MBEAN_RULES_SECTIONS_H_
#define VMPULSE_MBEAN_RULES_SECTIONS_H_

#include <vector>

#include "mbean_rules/rule_file.h"
#include "mbean_rules/value.h"

namespace vmpulse::mbean_rules {

std::vector<Rule> ReadRules(const Value& list);
std::vector<Customizer> ReadCustomizers(const Value& list);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_SECTIONS_H_

// Finding the text that every match of a pattern contains.
#ifndef VMPULSE_MBEAN_RULES_PATTERNS_LITERALS_H_
#define VMPULSE_MBEAN_RULES_PATTERNS_LITERALS_H_

#include "mbean_rules/pattern_facts.h"
#include "mbean_rules/patterns/syntax.h"

namespace vmpulse::mbean_rules {

// Sets `literals` and `name_literals`.
void FindLiterals(const Term& root, PatternFacts& facts);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_PATTERNS_LITERALS_H_

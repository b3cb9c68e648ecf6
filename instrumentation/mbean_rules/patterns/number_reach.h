// Finding out whether a pattern can see a value that is a number or a boolean.
#ifndef VMPULSE_MBEAN_RULES_PATTERNS_NUMBER_REACH_H_
#define VMPULSE_MBEAN_RULES_PATTERNS_NUMBER_REACH_H_

#include "mbean_rules/patterns/syntax.h"

namespace vmpulse::mbean_rules {

// Returns false only if no such value can change whether the pattern matches, nor what it captures
// in the groups from 1 to `last_used_group`.
bool MayReadNumbers(Term root, int last_used_group);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_PATTERNS_NUMBER_REACH_H_

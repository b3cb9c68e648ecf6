#include "mbean_rules/pattern_facts.h"

#include <utility>

#include "mbean_rules/patterns/literals.h"
#include "mbean_rules/patterns/number_reach.h"
#include "mbean_rules/rule_file.h"
#include "mbean_rules/templates.h"

namespace vmpulse::mbean_rules {

PatternFacts FindFacts(const Rule& rule) {
  PatternFacts facts;
  std::optional<Outline> outline = rule.pattern ? ReadPattern(*rule.pattern).outline : std::nullopt;
  if (!outline) return facts;
  FindLiterals(outline->root, facts);
  const GroupUse use = FindGroupUse(rule, *outline);
  facts.reads_numbers =
      use.uses_whole_subject || MayReadNumbers(std::move(outline->root), use.last_group);
  return facts;
}

}  // namespace vmpulse::mbean_rules

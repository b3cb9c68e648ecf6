// What can be told about a rule's pattern without running it. The agent uses these facts to run few
// patterns, and to run them seldom.
//
// A pattern is matched against a subject, "domain<properties><path>attribute: value".
#ifndef VMPULSE_MBEAN_RULES_PATTERN_FACTS_H_
#define VMPULSE_MBEAN_RULES_PATTERN_FACTS_H_

#include <string>
#include <vector>

namespace vmpulse::mbean_rules {

// The defaults claim nothing, so they hold for any pattern.
struct PatternFacts {
  // Pieces of ASCII text that every match contains, in the order of the pattern.
  std::vector<std::string> literals;

  // Those pieces that also lie before the value in every match, as long as the value has no ">".
  // They end at or before a ">" that every match contains, or follow it with no room for a ":"
  // between.
  std::vector<std::string> name_literals;

  // If false, neither whether the pattern matches nor what the rule's templates take from it
  // depends on the value, as long as that is a number or a boolean as Java prints them.
  bool reads_numbers = true;
};

struct Rule;

// The facts hold for the pattern as Java runs it, in "^.*(?:PATTERN).*$".
PatternFacts FindFacts(const Rule& rule);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_PATTERN_FACTS_H_

// The outline of a pattern of java.util.regex. It is exact about literal text and about structure,
// but a character class in it may allow more than the real one.
#ifndef VMPULSE_MBEAN_RULES_PATTERNS_SYNTAX_H_
#define VMPULSE_MBEAN_RULES_PATTERNS_SYNTAX_H_

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vmpulse::mbean_rules {

using AsciiSet = std::bitset<128>;

// One character of the subject. It may also be any character outside ASCII, unless it is a literal.
struct Character {
  AsciiSet allowed;
  std::optional<char> literal;
};

struct Term {
  enum class Kind {
    kCharacter,
    kAnchor,        // such as ^ or $
    kWordBoundary,  // \b or \B
    kSequence,      // of the parts
    kChoice,        // between the parts
    // Each of the rest has one part.
    kCapture,
    kRepeat,
    kAtomic,  // an independent group, or a possessive repeat
    kLookAhead,
    kLookBehind,
  };

  Kind kind = Kind::kSequence;
  std::vector<Term> parts;
  Character character;
  int group = 0;             // of a capture
  bool is_optional = false;  // A repeat may match its part never,
  bool is_multiple = false;  // or more than once.
  bool is_wildcard = false;  // It is .* or .+
};

struct Outline {
  Term root;
  int groups = 0;
  std::map<std::string, int, std::less<>> named_groups;
};

// Both are unset if the pattern has something that this reader does not follow, such as the flag x
// or a back-reference.
struct PatternReading {
  std::optional<Outline> outline;
  std::optional<std::string> error;  // Every JVM refuses such a pattern.
};

// Reads the pattern as it stands in "^.*(?:PATTERN).*$". It must be valid UTF-8.
PatternReading ReadPattern(std::string_view pattern);

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_PATTERNS_SYNTAX_H_

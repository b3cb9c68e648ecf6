// Reads the pieces of a pattern that stand for one character: literals, escapes and classes.
#ifndef VMPULSE_MBEAN_RULES_PATTERNS_SCANNER_H_
#define VMPULSE_MBEAN_RULES_PATTERNS_SCANNER_H_

#include <exception>
#include <stdexcept>
#include <string_view>

#include "mbean_rules/patterns/syntax.h"

namespace vmpulse::mbean_rules {

// Groups and classes that are nested deeper than this are not followed, to bound the stack.
inline constexpr int kMaxPatternDepth = 16;

// Thrown where this reader cannot be sure what Java does.
struct Doubt : std::exception {};

// Thrown where Java is sure to refuse the pattern.
struct BadPattern : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  // Removes the prefix if the rest starts with it.
  bool Take(std::string_view prefix);

  // Removes and returns the longest prefix that has only these characters.
  std::string_view TakeAll(std::string_view characters);

  // Reads a dot, a class, an escape or a literal. The rest must not be empty.
  Character TakeCharacter();

  // From here on, letters may match in either case. The end of the flag's scope is ignored.
  void IgnoreCase() { ignores_case_ = true; }

 private:
  // One character, by its code point, or else one of a set.
  struct Member {
    std::optional<char32_t> code;
    AsciiSet set;
    bool is_exact = true;  // If false, the real set may be smaller.
  };

  Member TakeMember();
  Member TakeEscape();
  char32_t TakeHex(size_t digits);
  AsciiSet TakeClass(int depth);

  std::string_view rest_;
  bool ignores_case_ = false;
};

}  // namespace vmpulse::mbean_rules

#endif  // VMPULSE_MBEAN_RULES_PATTERNS_SCANNER_H_

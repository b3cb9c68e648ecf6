// Random patterns of java.util.regex, each with a text that it is likely to match.
#ifndef VMPULSE_TESTS_MBEAN_RULES_INTEGRATION_RANDOM_PATTERNS_H_
#define VMPULSE_TESTS_MBEAN_RULES_INTEGRATION_RANDOM_PATTERNS_H_

#include <initializer_list>
#include <random>
#include <string>

namespace vmpulse::test {

struct SampledPattern {
  std::string pattern;
  std::string text;
};

class RandomPatterns {
 public:
  explicit RandomPatterns(unsigned seed) : random_(seed) {}

  template <typename T = std::string>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  size_t Below(size_t limit) { return random_() % limit; }

  // NOLINTBEGIN(misc-no-recursion)
  SampledPattern Sequence(int depth = 0) {
    SampledPattern sequence;
    for (size_t count = 1 + Below(depth == 0 ? 6 : 3); count > 0; --count) {
      SampledPattern term = depth < 2 && Below(4) == 0 ? Group(depth + 1) : Atom();
      if (Below(4) == 0) Quantify(term);
      if (Below(25) == 0) term.pattern += Oddity();
      sequence.pattern += term.pattern;
      sequence.text += term.text;
    }
    return sequence;
  }

 private:
  SampledPattern Group(int depth) {
    SampledPattern body = Sequence(depth);
    if (Below(3) == 0) {
      const SampledPattern other = Sequence(depth);
      body = {body.pattern + "|" + other.pattern, OneOf({body.text, other.text})};
    }
    if (Below(5) == 0) return {OneOf({"(?=", "(?!", "(?<=", "(?<!"}) + body.pattern + ")", ""};
    return {OneOf({"(", "(", "(", "(", "(?:", "(?>", "(?i:", "(?<n>"}) + body.pattern + ")",
            body.text};
  }
  // NOLINTEND(misc-no-recursion)

  SampledPattern Atom() {
    if (Below(2) == 0) {
      const std::string text =
          OneOf({">", ">", "><>", "<", ":", ": ", ": ", " ", "a", "b", "Count", "e",
                 "E", "N", "ue",  "1", "5", "-",  "=",  ",", "é", "]", "}",     "#"});
      return {text, text};
    }
    const std::string any = OneOf({"a", "1", ":", ">", " ", "-", ""});
    return OneOf<SampledPattern>(
        {{".", any},          {".*", any},      {"(.+)", any + "b"}, {"(.*)", any},
         {"\\w", "a"},        {"(\\w+)", "a1"}, {"\\d", "1"},        {"\\D", ":"},
         {"\\s", " "},        {"\\S", ":"},     {"\\W", "-"},        {"\\.", "."},
         {"\\>", ">"},        {"\\x3a", ":"},   {"\\u003E", ">"},    {"\\p{Punct}", ":"},
         {"[^:]", "a"},       {"[^a-z]", "1"},  {"[]>]", "]"},       {"[^]1]", ":"},
         {"[a-z-]", "-"},     {"[\\w-.]", "."}, {"[+-;]", ":"},      {"[^\\D]", "5"},
         {"[^a[:]]", "1"},    {"[(|]", "|"},    {"\\Q>.\\E", ">."},  {"\\Q1a\\E", "1a"},
         {"[\\Q]:\\E]", ":"}, {"(?i)t", "T"},   {"(?iu)ſ", "s"},     {"\\b", ""},
         {"\\B", ""},         {"$", ""},        {"^", ""},           {"\\\\", "\\"}});
  }

  void Quantify(SampledPattern& term) {
    term.pattern += OneOf({"?", "?", "*", "+", "+", "{2}", "{0,1}", "{1,}", "{0}"});
    term.pattern += OneOf({"", "", "", "?", "+"});
    term.text = OneOf<std::string>({"", term.text, term.text, term.text + term.text});
  }

  // Returns something that changes how the rest is read, or makes the pattern invalid.
  std::string Oddity() {
    return OneOf({"|",    "|",     ")|(?:", ")(",  ")?(",    "(",    ")",   "[",    "[^",
                  "]",    "{",     "{1",    "*",   "\\",     "\\Q",  "\\E", "\\1",  "\\0",
                  "\\c",  "\\y",   "\\v",   "\\R", "\\k<n>", "&&",   "[z-", "(?x)", "(?s)",
                  "(?m)", "(?-i)", "(?",    "\\G", "\\z",    "\\p{", "\\x"});
  }

  std::mt19937 random_;
};

}  // namespace vmpulse::test

#endif  // VMPULSE_TESTS_MBEAN_RULES_INTEGRATION_RANDOM_PATTERNS_H_

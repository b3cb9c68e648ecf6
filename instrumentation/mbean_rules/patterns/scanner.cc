#include "mbean_rules/patterns/scanner.h"

#include <utf8.h>

#include <algorithm>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

AsciiSet Range(char32_t first, char32_t last) {
  AsciiSet set;
  for (char32_t code = first; code <= last && code < set.size(); ++code) set.set(code);
  return set;
}

bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }

// Returns the set of \d, \s or \w.
std::optional<AsciiSet> NamedSet(char letter) {
  if (letter == 'd') return Range('0', '9');
  if (letter == 's') return Range('\t', '\r').set(' ');
  if (letter == 'w') return (Range('0', '9') | Range('A', 'Z') | Range('a', 'z')).set('_');
  return std::nullopt;
}

}  // namespace

bool Scanner::Take(std::string_view prefix) {
  if (!rest_.starts_with(prefix)) return false;
  rest_.remove_prefix(prefix.size());
  return true;
}

std::string_view Scanner::TakeAll(std::string_view characters) {
  const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
  rest_.remove_prefix(taken.size());
  return taken;
}

Character Scanner::TakeCharacter() {
  if (Take(".")) return {~AsciiSet()};
  if (Take("[")) return {TakeClass(1)};
  const Member member = TakeMember();
  if (!member.code) return {member.set};
  // Without regard to case, a letter outside ASCII can match one inside it.
  if (*member.code >= member.set.size()) return {ignores_case_ ? ~AsciiSet() : AsciiSet()};
  const auto literal = static_cast<char>(*member.code);
  if (!ignores_case_ || !IsLetter(literal)) return {Range(*member.code, *member.code), literal};
  constexpr char32_t kCaseBit = 'a' - 'A';
  return {AsciiSet().set(*member.code).set(*member.code ^ kCaseBit)};
}

Scanner::Member Scanner::TakeMember() {
  if (rest_.size() > 1 && rest_[0] == '\\' && IsLetter(rest_[1])) return TakeEscape();
  // A digit starts a back-reference or an octal number.
  if (Take("\\") && (rest_.empty() || !TakeAll("0123456789").empty())) throw Doubt();
  const auto* next = rest_.begin();
  const char32_t code = utf8::next(next, rest_.end());
  rest_ = {next, rest_.end()};
  return {code};
}

Scanner::Member Scanner::TakeEscape() {
  const char letter = rest_[1];
  rest_.remove_prefix(2);
  if (const auto set = NamedSet(ToLower(letter))) {
    return {.set = letter == ToLower(letter) ? *set : ~*set};
  }
  if (const size_t i = std::string_view("aefnrt").find(letter); i != std::string_view::npos) {
    return {std::u32string_view(U"\a\x1b\f\n\r\t")[i]};
  }
  if (letter == 'x' || letter == 'u') return {TakeHex(letter == 'x' ? 2 : 4)};
  if (ToLower(letter) == 'p' && rest_.starts_with('{')) {
    TakeUntil(rest_, '}');
    return {.set = ~AsciiSet(), .is_exact = false};
  }
  if (std::string_view("CEFIJKLMOTUYgijlmoqy").find(letter) == std::string_view::npos)
    throw Doubt();
  throw BadPattern(std::string("Java has no escape \\") + letter);
}

char32_t Scanner::TakeHex(size_t digits) {
  const auto code = ParseNumber<uint32_t>(rest_.substr(0, digits), 16);
  // Java joins two escapes of surrogates into one character.
  if (!code || rest_.size() < digits || (*code >= 0xd800 && *code <= 0xdfff)) throw Doubt();
  rest_.remove_prefix(digits);
  return *code;
}

AsciiSet Scanner::TakeClass(int depth) {  // NOLINT(misc-no-recursion)
  if (depth > kMaxPatternDepth) throw Doubt();
  const bool is_negated = Take("^");
  bool is_exact = !ignores_case_;
  AsciiSet set;
  // A "]" that comes first is a member.
  for (bool is_first = true; is_first || !Take("]"); is_first = false) {
    if (rest_.empty()) throw BadPattern("a [ is never closed");
    if (rest_.starts_with("&&")) throw Doubt();
    if (Take("[")) {
      TakeClass(depth + 1);
      is_exact = false;  // JDK 9 changed what a negation does to an inner class.
      continue;
    }
    const Member first = TakeMember();
    Member last = first;
    if (first.code && rest_.size() > 1 && rest_[1] != '[' && rest_[1] != ']' && Take("-")) {
      last = TakeMember();
      if (!last.code) throw Doubt();
      if (*last.code < *first.code) throw BadPattern("a range in [ ] ends before it starts");
    }
    set |= first.code && last.code ? Range(*first.code, *last.code) : first.set;
    is_exact = is_exact && first.is_exact;
  }
  if (!is_exact) return ~AsciiSet();
  return is_negated ? ~set : set;
}

}  // namespace vmpulse::mbean_rules

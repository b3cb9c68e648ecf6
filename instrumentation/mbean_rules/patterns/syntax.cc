#include "mbean_rules/patterns/syntax.h"

#include <utility>

#include "common/text.h"
#include "mbean_rules/patterns/scanner.h"

namespace vmpulse::mbean_rules {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kAlphanumerics =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// Java replaces each \Q...\E with escapes before it parses anything, and so does this.
std::string WithoutQuoting(std::string_view pattern) {
  std::string result;
  bool is_quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (pattern.substr(i, 2) == (is_quoted ? "\\E" : "\\Q")) {
      is_quoted = !is_quoted;
      ++i;
      // The escape keeps a digit from joining what stands before the quotation.
      if (is_quoted && i + 1 < pattern.size() && ParseNumber<int>(pattern.substr(i + 1, 1))) {
        result += "\\x3";
      }
    } else if (is_quoted) {
      if ((c & 0x80) == 0 && kAlphanumerics.find(c) == std::string_view::npos) result += '\\';
      result += c;
    } else {
      result += c;
      if (c == '\\' && i + 1 < pattern.size()) result += pattern[++i];
    }
  }
  return result;
}

Term Around(Term::Kind kind, Term part) {
  Term term = {kind};
  term.parts.push_back(std::move(part));
  return term;
}

// NOLINTBEGIN(misc-no-recursion): kMaxPatternDepth bounds it.
class PatternParser {
 public:
  explicit PatternParser(std::string_view wrapped) : scanner_(wrapped) {}

  Outline Parse() && {
    scanner_.Take("(?:");
    outline_.root = GroupBody(0);
    if (scanner_.rest().empty()) return std::move(outline_);
    // The pattern has closed the group around it. Java accepts that if it opens another.
    Repeated({});
    Choice(0);
    if (scanner_.rest().empty()) throw Doubt();
    throw BadPattern("a ) closes no group");
  }

 private:
  Term GroupBody(int depth) {
    if (depth > kMaxPatternDepth) throw Doubt();
    Term body = Choice(depth);
    if (!scanner_.Take(")")) throw BadPattern("a ( is never closed, or the pattern ends in \\");
    return body;
  }

  Term Choice(int depth) {
    Term choice = Around(Term::Kind::kChoice, Sequence(depth));
    while (scanner_.Take("|")) choice.parts.push_back(Sequence(depth));
    return choice.parts.size() == 1 ? std::move(choice.parts[0]) : std::move(choice);
  }

  Term Sequence(int depth) {
    Term sequence;
    while (!scanner_.rest().empty() && !NextIsOneOf("|)")) {
      if (NextIsOneOf("*+?")) {
        throw BadPattern("a *, + or ? has nothing to repeat. To match any text, write .*");
      }
      if (NextIsOneOf("{")) throw Doubt();
      const bool is_wildcard =
          scanner_.rest().starts_with(".*") || scanner_.rest().starts_with(".+");
      std::optional<Term> term = scanner_.Take("(") ? Group(depth + 1) : Atom();
      if (term) sequence.parts.emplace_back(Repeated(*std::move(term))).is_wildcard = is_wildcard;
    }
    return sequence;
  }

  Term Atom() {
    for (const std::string_view anchor : {"^", "$", "\\A", "\\z", "\\Z"}) {
      if (scanner_.Take(anchor)) return {Term::Kind::kAnchor};
    }
    if (scanner_.rest().starts_with("\\b{")) throw Doubt();
    if (scanner_.Take("\\b") || scanner_.Take("\\B")) return {Term::Kind::kWordBoundary};
    return {.kind = Term::Kind::kCharacter, .character = scanner_.TakeCharacter()};
  }

  // Returns nothing for a group that only sets flags.
  std::optional<Term> Group(int depth) {
    if (!scanner_.Take("?")) return Capture(depth);
    if (scanner_.Take(">")) return Around(Term::Kind::kAtomic, GroupBody(depth));
    if (scanner_.Take("=") || scanner_.Take("!")) {
      return Around(Term::Kind::kLookAhead, GroupBody(depth));
    }
    if (scanner_.Take("<=") || scanner_.Take("<!")) {
      return Around(Term::Kind::kLookBehind, GroupBody(depth));
    }
    if (scanner_.Take("<")) {
      outline_.named_groups.emplace(scanner_.TakeAll(kAlphanumerics), outline_.groups + 1);
      if (!scanner_.Take(">")) throw Doubt();
      return Capture(depth);
    }
    // Of these flags, only i changes which characters of ASCII a term may match.
    if (scanner_.TakeAll("dimsuU-").find('i') != std::string_view::npos) scanner_.IgnoreCase();
    if (scanner_.Take(")")) return std::nullopt;
    if (!scanner_.Take(":")) throw Doubt();
    return GroupBody(depth);
  }

  Term Capture(int depth) {
    const int group = ++outline_.groups;
    Term capture = Around(Term::Kind::kCapture, GroupBody(depth));
    capture.group = group;
    return capture;
  }

  // Reads the quantifier that may follow the term.
  Term Repeated(Term term) {
    if (!NextIsOneOf("?*+{")) return term;
    Term repeat = Around(Term::Kind::kRepeat, std::move(term));
    repeat.is_multiple = !scanner_.Take("?");
    repeat.is_optional = !repeat.is_multiple || scanner_.Take("*");
    if (!repeat.is_optional && !scanner_.Take("+")) {
      scanner_.Take("{");
      const std::string_view least = scanner_.TakeAll(kDigits);
      if (scanner_.Take(",")) scanner_.TakeAll(kDigits);
      if (least.empty() || !scanner_.Take("}")) {
        throw BadPattern("a { starts no count such as {2,5}. For the character itself, write \\{");
      }
      // JDK 8 lets a count overflow.
      if (least.size() > 9) throw Doubt();
      repeat.is_optional = ParseNumber<int>(least) == 0;
    }
    if (scanner_.Take("+")) return Around(Term::Kind::kAtomic, std::move(repeat));
    scanner_.Take("?");
    return repeat;
  }

  [[nodiscard]] bool NextIsOneOf(std::string_view characters) const {
    return scanner_.rest().substr(0, 1).find_first_of(characters) == 0;
  }

  Scanner scanner_;
  Outline outline_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

PatternReading ReadPattern(std::string_view pattern) {
  const std::string wrapped = WithoutQuoting("(?:" + std::string(pattern) + ")");
  try {
    return {.outline = PatternParser(wrapped).Parse()};
  } catch (const BadPattern& error) {
    return {.error = error.what()};
  } catch (const Doubt&) {
    return {};
  }
}

}  // namespace vmpulse::mbean_rules

#include "mbean_rules/patterns/literals.h"

#include <algorithm>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

// A pattern is first written as a skeleton: its printable literals, with one of these two marks
// wherever other text may stand.
constexpr char kGap = '\1';
constexpr char kGapWithColon = '\2';  // The text may have a colon, and so reach the value.
constexpr std::string_view kGaps = "\1\2";

// NOLINTBEGIN(misc-no-recursion): kMaxPatternDepth bounds it.
bool MayMatchColon(const Term& term) {
  return term.character.allowed[':'] || std::ranges::any_of(term.parts, MayMatchColon);
}

void AppendSkeleton(const Term& term, std::string& skeleton) {
  using enum Term::Kind;
  const char literal = term.character.literal.value_or('\0');
  if (literal >= ' ' && literal <= '~') {
    skeleton += literal;
  } else if (term.kind == kSequence || term.kind == kCapture || term.kind == kAtomic) {
    for (const Term& part : term.parts) AppendSkeleton(part, skeleton);
  } else if (term.kind == kCharacter || term.kind == kChoice || term.kind == kRepeat) {
    if (term.kind == kRepeat && !term.is_optional) AppendSkeleton(term.parts[0], skeleton);
    skeleton += MayMatchColon(term) ? kGapWithColon : kGap;
  }
  // The other kinds take no text, so the literals on both sides of them touch.
}
// NOLINTEND(misc-no-recursion)

// Returns the start of the skeleton that lies before the value. A ">" lies there, and the text
// after it does too until a colon has come.
std::string_view NamePart(std::string_view skeleton) {
  const size_t bracket = skeleton.rfind('>');
  if (bracket == std::string_view::npos) return "";
  return skeleton.substr(0, skeleton.find_first_of(std::string{':', kGapWithColon}, bracket));
}

std::vector<std::string> Pieces(std::string_view skeleton) {
  const std::vector<std::string_view> pieces = Split(skeleton, kGaps);
  return {pieces.begin(), pieces.end()};
}

}  // namespace

void FindLiterals(const Term& root, PatternFacts& facts) {
  std::string skeleton;
  AppendSkeleton(root, skeleton);
  facts.literals = Pieces(skeleton);
  facts.name_literals = Pieces(NamePart(skeleton));
}

}  // namespace vmpulse::mbean_rules

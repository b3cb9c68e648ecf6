// The pattern is run on all subjects at once. In place of a position, it has the set of places in
// "NAME: VALUE" where it could stand. If it can end only before the value, then every way to match
// is the same for all values, and so is the way that Java finds first.
#include "mbean_rules/patterns/number_reach.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace vmpulse::mbean_rules {
namespace {

// A set of places, with one bit for each. A place is named for what has just been read.
using Places = uint32_t;

constexpr Places kName = 1U << 0;
constexpr Places kColon = 1U << 1;
constexpr Places kSpace = 1U << 2;
constexpr Places kBeforeValue = kName | kColon | kSpace;
constexpr Places kMinus = 1U << 3;
constexpr Places kWhole = 1U << 4;
constexpr Places kPoint = 1U << 5;
constexpr Places kFraction = 1U << 6;
constexpr Places kLetterE = 1U << 7;
constexpr Places kExponent = 1U << 8;
constexpr Places kFirstOfWords = 1U << 9;  // Each letter of these words has a further bit.
constexpr auto kWords = std::to_array<std::string_view>({"Infinity", "NaN", "true", "false"});

struct Move {
  Places from;
  std::string_view characters;
  Places to;
};

constexpr std::string_view kAnyDigit = "0123456789";
constexpr auto kMoves = std::to_array<Move>({
    {kName, ":", kColon},
    {kColon, " ", kSpace},
    {kSpace, "-", kMinus},
    {kSpace | kMinus | kWhole, kAnyDigit, kWhole},
    {kWhole, ".", kPoint},
    {kPoint | kFraction, kAnyDigit, kFraction},
    {kWhole | kFraction, "E", kLetterE},
    {kLetterE, "+-", kExponent},
    {kLetterE | kExponent, kAnyDigit, kExponent},
});

// Returns where one character of the set can lead. A name may have any text.
Places Step(Places places, const AsciiSet& allowed) {
  const auto allows = [&allowed](char c) { return allowed[static_cast<size_t>(c)]; };
  Places next = places & kName;
  for (const Move& move : kMoves) {
    if ((places & move.from) != 0 && std::ranges::any_of(move.characters, allows)) next |= move.to;
  }
  if (places == kName) return next;
  Places place = kFirstOfWords;
  for (const std::string_view word : kWords) {
    Places previous = kSpace | kMinus;
    for (const char letter : word) {
      if ((places & previous) != 0 && allows(letter)) next |= place;
      previous = place;
      place <<= 1;
    }
  }
  return next;
}

bool IsInValue(Places places) { return (places & ~kBeforeValue) != 0; }

// NOLINTBEGIN(misc-no-recursion): kMaxPatternDepth bounds it.
size_t CountTerms(const Term& term) {
  size_t count = 1;
  for (const Term& part : term.parts) count += CountTerms(part);
  return count;
}

// Java can keep what a failed attempt has captured inside a loop, a look-around or an atomic group.
// That attempt may have been made in the value.
bool MayKeepStaleCapture(const Term& term, int last_used_group, bool is_inside) {
  using enum Term::Kind;
  if (term.kind == kCapture && is_inside && term.group <= last_used_group) return true;
  is_inside = is_inside || term.is_multiple || term.kind == kAtomic || term.kind == kLookAhead ||
              term.kind == kLookBehind;
  return std::ranges::any_of(term.parts, [=](const Term& part) {
    return MayKeepStaleCapture(part, last_used_group, is_inside);
  });
}

// Whether the term is .* or .+ or the like, and nothing uses its text.
bool IsUnusedWildcard(const Term& term, int last_used_group) {
  if (term.kind == Term::Kind::kRepeat) return term.is_wildcard;
  const bool is_unused_capture = term.kind == Term::Kind::kCapture && term.group > last_used_group;
  return (is_unused_capture || term.kind == Term::Kind::kSequence) && term.parts.size() == 1 &&
         IsUnusedWildcard(term.parts[0], last_used_group);
}

class Reach {
 public:
  // Nested loops could take exponential time, so the steps are limited.
  explicit Reach(const Term& root) : steps_left_(256 + 8 * CountTerms(root)) {}

  // Whether something has looked at the value without taking it, or the steps have run out.
  [[nodiscard]] bool may_have_peeked() const { return may_have_peeked_; }

  // Returns where the term can end, if it starts at one of the places.
  Places After(const Term& term, Places places) {
    may_have_peeked_ = may_have_peeked_ || steps_left_-- == 0;
    if (may_have_peeked_) return places;
    switch (term.kind) {
      case Term::Kind::kCharacter:
        return Step(places, term.character.allowed);
      case Term::Kind::kAnchor:
        return places;  // No value is empty or has a line break, so all values are alike to it.
      case Term::Kind::kWordBoundary:
        may_have_peeked_ = (places & kSpace) != 0;
        return places;
      case Term::Kind::kChoice:
        return AfterChoice(term, places);
      case Term::Kind::kRepeat:
        return AfterRepeat(term, places);
      case Term::Kind::kLookBehind:
        After(term.parts[0], kBeforeValue);  // It can hold something that looks ahead.
        return places;
      case Term::Kind::kAtomic:
      case Term::Kind::kLookAhead:
        // These settle on their first match, so one that takes from the value counts even if what
        // follows it fails.
        if (IsInValue(After(term.parts[0], places & kBeforeValue))) may_have_peeked_ = true;
        return term.kind == Term::Kind::kAtomic ? After(term.parts[0], places) : places;
      case Term::Kind::kSequence:
      case Term::Kind::kCapture:
        break;
    }
    for (const Term& part : term.parts) places = After(part, places);
    return places;
  }

 private:
  Places AfterChoice(const Term& choice, Places places) {
    Places ends = 0;
    for (const Term& part : choice.parts) ends |= After(part, places);
    return ends;
  }

  Places AfterRepeat(const Term& repeat, Places places) {
    Places ends = After(repeat.parts[0], places);
    for (Places known = 0; repeat.is_multiple && ends != known;) {
      known = ends;
      ends |= After(repeat.parts[0], known);
    }
    return repeat.is_optional ? ends | places : ends;
  }

  size_t steps_left_;
  bool may_have_peeked_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool MayReadNumbers(Term root, int last_used_group) {
  if (MayKeepStaleCapture(root, last_used_group, false)) return true;
  // A wildcard at the end takes any value, just as the ".*$" does that Java is given after it.
  if (root.kind == Term::Kind::kSequence && !root.parts.empty() &&
      IsUnusedWildcard(root.parts.back(), last_used_group)) {
    root.parts.pop_back();
    if (root.parts.empty()) return false;
  }
  Reach reach(root);
  const Places ends = reach.After(root, ~Places{0});  // A match can start anywhere.
  return IsInValue(ends) || reach.may_have_peeked();
}

}  // namespace vmpulse::mbean_rules

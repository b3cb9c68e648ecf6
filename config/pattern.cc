#include "config/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>

namespace vmpulse::config {
namespace {

// This is enough for 4 KiB of plain names, and it bounds the memory that a file full of patterns
// takes.
constexpr int kMaxInstructions = 5000;

std::string Expand(std::string_view replacement, const std::vector<re2::StringPiece>& groups) {
  std::string out;
  for (size_t dollar = 0; (dollar = replacement.find('$')) != std::string_view::npos;) {
    out.append(replacement.substr(0, dollar));
    replacement.remove_prefix(dollar + 1);
    const bool braced = replacement.size() >= 3 && replacement[0] == '{' && replacement[2] == '}';
    const char digit = replacement.empty() ? '\0' : replacement[braced ? 1 : 0];
    const auto group = static_cast<size_t>(digit - '0');
    if (digit < '0' || digit > '9' || group >= groups.size()) {
      throw std::invalid_argument("a $ must be followed by the number of one of the groups");
    }
    out.append(groups[group].begin(), groups[group].end());
    replacement.remove_prefix(braced ? 3 : 1);
  }
  return out.append(replacement);
}

std::vector<re2::StringPiece> GroupsOf(const RE2& regex) {
  return std::vector<re2::StringPiece>(static_cast<size_t>(regex.NumberOfCapturingGroups()) + 1);
}

bool AnyMatches(const std::vector<Pattern>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [name](const Pattern& p) { return p.Matches(name); });
}

}  // namespace

Pattern::Pattern(const std::string& text) {
  // A shell-style wildcard can be a valid regular expression, but not the intended one: "jvm_*"
  // matches only jvm, jvm_, jvm__ and so on.
  if (text.starts_with('*') || RE2::PartialMatch(text, R"((^|[^\\])[\w-]\*)")) {
    throw std::invalid_argument("this is a regular expression, in which any text is .* and not *");
  }
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(1 << 20);
  regex_ = std::make_shared<const RE2>(text, options);
  if (!regex_->ok()) throw std::invalid_argument(regex_->error());
  if (regex_->ProgramSize() > kMaxInstructions) {
    throw std::invalid_argument(
        "the pattern is too complex. Write + or * in place of a count in {}");
  }
}

const std::string& Pattern::text() const { return regex_->pattern(); }

bool Pattern::Matches(std::string_view name) const {
  return RE2::FullMatch({name.data(), name.size()}, *regex_);
}

std::optional<std::string> Pattern::Replace(std::string_view name,
                                            std::string_view replacement) const {
  std::vector<re2::StringPiece> groups = GroupsOf(*regex_);
  if (!regex_->Match({name.data(), name.size()}, 0, name.size(), RE2::ANCHOR_BOTH, groups.data(),
                     static_cast<int>(groups.size()))) {
    return std::nullopt;
  }
  return Expand(replacement, groups);
}

void Pattern::CheckReplacement(std::string_view replacement) const {
  Expand(replacement, GroupsOf(*regex_));
}

bool Filter::Excludes(std::string_view name) const { return AnyMatches(exclude, name); }

bool Filter::Accepts(std::string_view name) const {
  return (include.empty() || AnyMatches(include, name)) && !Excludes(name);
}

}  // namespace vmpulse::config

#include "mbean_rules/templates.h"

#include <algorithm>
#include <stdexcept>

#include "common/text.h"

namespace vmpulse::mbean_rules {
namespace {

// Removes what follows a "$" from the text, and returns the group that it names.
int TakeReference(std::string_view& text, const Outline& outline) {
  if (text.starts_with('{')) {
    const auto named = outline.named_groups.find(text.substr(1, text.find('}') - 1));
    if (named == outline.named_groups.end() || text.find('}') == std::string_view::npos) {
      throw std::invalid_argument("has a ${NAME}, but the pattern has no group of that name");
    }
    TakeUntil(text, '}');
    return named->second;
  }
  std::optional<int> group;
  // Java takes further digits as long as such a group exists.
  while (const auto digit = ParseNumber<int>(text.substr(0, 1))) {
    if (group && *group * 10 + *digit > outline.groups) break;
    group = group.value_or(0) * 10 + *digit;
    text.remove_prefix(1);
  }
  if (!group) throw std::invalid_argument("has a $ that names no group. For the sign, write \\$");
  if (*group > outline.groups) {
    throw std::invalid_argument("has $" + std::to_string(*group) + ", but the pattern has " +
                                std::to_string(outline.groups) +
                                (outline.groups == 1 ? " group" : " groups"));
  }
  return *group;
}

void AddTemplate(const std::string& title, std::string_view text, const Outline& outline,
                 GroupUse& use) {
  while (!text.empty()) {
    const char first = text[0];
    text.remove_prefix(1);
    if (first == '\\') {
      if (text.empty()) return use.mistakes.push_back(title + " ends in a single \\");
      text.remove_prefix(1);
    } else if (first == '$') {
      try {
        const int group = TakeReference(text, outline);
        use.uses_whole_subject = use.uses_whole_subject || group == 0;
        use.last_group = std::max(use.last_group, group);
      } catch (const std::invalid_argument& error) {
        return use.mistakes.push_back(title + " " + error.what());
      }
    }
  }
}

}  // namespace

GroupUse FindGroupUse(const Rule& rule, const Outline& outline) {
  GroupUse use;
  AddTemplate("the name", rule.name.value_or(""), outline, use);
  AddTemplate("the help", rule.help.value_or(""), outline, use);
  AddTemplate("the value", rule.value.value_or(""), outline, use);
  for (const auto& [name, value] : rule.labels) {
    AddTemplate("a label's name", name, outline, use);
    AddTemplate("a label's value", value, outline, use);
  }
  return use;
}

}  // namespace vmpulse::mbean_rules

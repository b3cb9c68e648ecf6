#include <utf8.h>

#include <algorithm>
#include <optional>
#include <string>

#include "fuzz/require.h"
#include "fuzz/targets.h"
#include "mbean_rules/review.h"

namespace vmpulse::test {
namespace {

void CheckRuleText(const std::string& text) {
  Require(utf8::is_valid(text.begin(), text.end()), "a text is not UTF-8", text);
}

void CheckRuleMessage(const std::string& message) {
  Require(message.starts_with("r.yml:") && message.size() < 400, "a message is malformed", message);
  CheckRuleText(message);
}

void CheckRule(const mbean_rules::Rule& rule) {
  Require(rule.pattern || (!rule.name && !rule.value), "a template has no pattern");
  Require(rule.name || (!rule.help && rule.labels.empty()), "labels or help have no name");
  Require(rule.value != "", "a value is empty");
  for (const auto& text : {rule.pattern, rule.name, rule.help, rule.value}) {
    CheckRuleText(text.value_or(""));
  }
  for (const auto& [name, value] : rule.labels) {
    CheckRuleText(name);
    CheckRuleText(value);
  }
  const auto& [literals, name_literals, reads_numbers] = rule.facts;
  Require(name_literals.size() <= literals.size(), "there are too many literals of the name");
  for (size_t i = 0; i < name_literals.size(); ++i) {
    Require(literals[i].starts_with(name_literals[i]), "a name's literal is new", name_literals[i]);
  }
  for (const std::string& literal : literals) {
    Require(!literal.empty() &&
                std::ranges::all_of(literal, [](char c) { return c >= ' ' && c <= '~'; }),
            "a literal is not printable ASCII", literal);
  }
}

std::optional<mbean_rules::RuleFile> ParseOrRefuse(const std::string& text) {
  try {
    return mbean_rules::ParseRuleFile("r.yml", text);
  } catch (const std::runtime_error& error) {
    CheckRuleMessage(error.what());
    return std::nullopt;
  }
}

}  // namespace

void FuzzRules(std::string_view input) {
  const std::string text(input);
  mbean_rules::RuleFile file = ParseOrRefuse(text).value_or(mbean_rules::RuleFile());
  // Few mutations leave YAML valid, so the input is also tried directly in these three roles.
  if (utf8::is_valid(text.begin(), text.end())) {
    mbean_rules::Rule rule = {.pattern = text, .name = text};
    rule.facts = FindFacts(rule);
    file.rules.push_back(rule);
    file.excluded.push_back({1, text});
  }
  std::ranges::for_each(file.rules, CheckRule);
  const auto [errors, warnings] = ReviewRuleFile("r.yml", file);
  std::ranges::for_each(errors, CheckRuleMessage);
  std::ranges::for_each(warnings, CheckRuleMessage);
}

}  // namespace vmpulse::test

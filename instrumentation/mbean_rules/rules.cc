#include <utf8.h>

#include <algorithm>

#include "mbean_rules/sections.h"

namespace vmpulse::mbean_rules {
namespace {

constexpr size_t kMaxRules = 2000;

// Java sorts text by its UTF-16 units.
std::u16string SortKey(const std::string& text) {
  std::u16string units;
  utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  return units;
}

TextPairs ReadLabels(const Value& mapping) {
  TextPairs labels;
  for (const Value& label : mapping.Entries()) {
    if (label.IsNull()) label.Warn("has no value, so the label is left out");
    labels.emplace_back(label.Key().Text(), label.OptionalText().value_or(""));
  }
  std::ranges::sort(labels, {}, [](const auto& label) { return SortKey(label.first); });
  return labels;
}

segment::ReadingKind ReadKind(const Value& value) {
  const std::string type = value.OptionalText().value_or("UNTYPED");
  if (type == "COUNTER") return segment::ReadingKind::kCounter;
  if (type == "GAUGE") return segment::ReadingKind::kGauge;
  if (type != "UNTYPED" && type != "UNKNOWN") {
    value.Warn("has no effect unless it is COUNTER or GAUGE, in capitals");
  }
  return segment::ReadingKind::kUntyped;
}

std::optional<std::string> ReadValueTemplate(const Value& value) {
  std::string text = value.Printed();
  if (text.empty()) return std::nullopt;
  if (text.find_first_of("$\\") == std::string::npos && !ParseJavaDouble(text)) {
    value.Warn("is not a number, so whatever this rule matches is dropped");
  }
  return text;
}

double ReadFactor(const Value& value) {
  const auto factor = ParseJavaDouble(value.Printed());
  if (!factor) value.Warn("has no effect, since it is not a number");
  return factor.value_or(1);
}

Rule ReadRule(const Value& mapping) {
  Rule rule = {.line = mapping.line()};
  bool has_labels = false;
  mapping.ReadFields({
      {"pattern",
       [&](const Value& v) {
         if (v.IsNull()) v.Warn("has no value, so it matches only the word null");
         rule.pattern = v.Printed();
         rule.line = v.line();
       }},
      {"name", [&](const Value& v) { rule.name = v.OptionalText(); }},
      {"help", [&](const Value& v) { rule.help = v.OptionalText(); }},
      {"labels",
       [&](const Value& v) {
         rule.labels = ReadLabels(v);
         has_labels = true;
       }},
      {"value", [&](const Value& v) { rule.value = ReadValueTemplate(v); }},
      {"valueFactor", [&](const Value& v) { rule.value_factor = ReadFactor(v); }},
      {"type", [&](const Value& v) { rule.kind = ReadKind(v); }},
      {"attrNameSnakeCase", [&](const Value& v) { rule.snake_case = v.Flag(); }},
      {"cache", [&](const Value& v) { rule.cache = v.Flag(); }},
  });
  if ((has_labels || rule.help) && !rule.name)
    mapping.Fail("a rule with labels or help needs a name");
  if ((rule.name || rule.value) && !rule.pattern) {
    mapping.Fail("a rule with a name or a value needs a pattern");
  }
  rule.facts = FindFacts(rule);
  return rule;
}

}  // namespace

std::vector<Rule> ReadRules(const Value& list) {
  std::vector<Rule> rules;
  for (const Value& item : list.Items()) {
    if (rules.size() == kMaxRules) item.Fail("more than " + std::to_string(kMaxRules) + " rules");
    rules.push_back(ReadRule(item));
  }
  return rules;
}

}  // namespace vmpulse::mbean_rules

#include "mbean_rules/review.h"

#include "mbean_rules/object_names.h"
#include "mbean_rules/patterns/syntax.h"
#include "mbean_rules/templates.h"

namespace vmpulse::mbean_rules {
namespace {

std::string Place(const std::string& path, int line) {
  return path + ":" + std::to_string(line) + ": ";
}

void ReviewRule(const std::string& path, const Rule& rule, Review& review) {
  if (!rule.pattern) return;
  const std::string place = Place(path, rule.line);
  const auto [outline, error] = ReadPattern(*rule.pattern);
  if (error) review.errors.push_back(place + "not a valid pattern: " + *error);
  if (!outline) return;
  for (const std::string& mistake : FindGroupUse(rule, *outline).mistakes) {
    review.warnings.push_back(place + "this rule gives no series, since ");
    review.warnings.back() += mistake;
  }
}

void ReviewBean(const std::string& path, const BeanName& bean, bool must_be_exact, Review& review) {
  const std::string place = Place(path, bean.line);
  const ObjectNameReading reading = ReadObjectName(bean.text);
  if (reading.error) {
    review.errors.push_back(place + "not a valid ObjectName: " + *reading.error);
  } else if (must_be_exact && reading.has_wildcard) {
    review.warnings.push_back(place +
                              "this ObjectName matches no bean, since wildcards do not work here");
  } else if (reading.has_padded_key) {
    review.warnings.push_back(place + "a space beside a key of an ObjectName is part of that key");
  }
}

}  // namespace

Review ReviewRuleFile(const std::string& path, const RuleFile& file) {
  Review review = {.warnings = file.warnings};
  if (file.included) {
    for (const BeanName& bean : *file.included) ReviewBean(path, bean, false, review);
  }
  for (const BeanName& bean : file.excluded) ReviewBean(path, bean, false, review);
  for (const auto* list : {&file.included_attributes, &file.excluded_attributes}) {
    for (const BeanAttributes& entry : *list) ReviewBean(path, entry.bean, true, review);
  }
  for (const Rule& rule : file.rules) ReviewRule(path, rule, review);
  return review;
}

}  // namespace vmpulse::mbean_rules

#include "mbean_rules/sections.h"

namespace vmpulse::mbean_rules {
namespace {

void ReadBeanFilter(const Value& mapping, Customizer& customizer) {
  mapping.ReadFields({
      {"domain", [&](const Value& v) { customizer.domain = v.Text(); }},
      {"properties",
       [&](const Value& v) {
         if (v.IsNull()) return;
         for (const Value& property : v.Entries()) {
           customizer.properties.emplace_back(property.Key().Text(), property.Text());
         }
       }},
  });
  if (!mapping.Has("domain")) mapping.Fail("the domain is missing");
}

ExtraMetric ReadExtraMetric(const Value& mapping) {
  ExtraMetric metric;
  mapping.ReadFields({
      {"name", [&](const Value& v) { metric.name = v.Text(); }},
      {"value", [&](const Value& v) { metric.value = v.Typed(); }},
      {"description", [&](const Value& v) { metric.description = v.OptionalText(); }},
  });
  if (!mapping.Has("name") || !mapping.Has("value")) mapping.Fail("each needs a name and a value");
  return metric;
}

Customizer ReadCustomizer(const Value& mapping) {
  Customizer customizer;
  bool has_list = false;
  mapping.ReadFields({
      {"mbeanFilter", [&](const Value& v) { ReadBeanFilter(v, customizer); }},
      {"attributesAsLabels",
       [&](const Value& v) {
         if (v.IsNull()) return;
         has_list = true;
         customizer.attributes_as_labels = v.Texts();
       }},
      {"extraMetrics",
       [&](const Value& v) {
         if (v.IsNull()) return;
         has_list = true;
         for (const Value& item : v.Items())
           customizer.extra_metrics.push_back(ReadExtraMetric(item));
       }},
  });
  if (!mapping.Has("mbeanFilter") || !has_list) {
    mapping.Fail("each needs mbeanFilter, and attributesAsLabels or extraMetrics");
  }
  return customizer;
}

}  // namespace

std::vector<Customizer> ReadCustomizers(const Value& list) {
  std::vector<Customizer> customizers;
  if (list.IsNull()) return customizers;
  for (const Value& item : list.Items()) customizers.push_back(ReadCustomizer(item));
  return customizers;
}

}  // namespace vmpulse::mbean_rules

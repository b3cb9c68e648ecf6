#include "model/metric_builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "format/family_spec.h"

namespace vmpulse {

void MetricBuilder::Put(const vmpulse_family_spec& spec, std::optional<int64_t> number,
                        const LabelValues& labels) {
  if (!number) return;
  if (spec.type != VMPULSE_COUNTER) {
    Add(spec, labels, {.real = static_cast<double>(*number)});
  } else if (*number >= 0) {
    Add(spec, labels, {.counts = std::array{static_cast<uint64_t>(*number)}});
  }
}

void MetricBuilder::PutReal(const vmpulse_family_spec& spec, std::optional<double> number,
                            const LabelValues& labels) {
  if (!number) return;
  if (spec.type != VMPULSE_COUNTER) {
    Add(spec, labels, {.real = *number});
  } else {
    Add(spec, labels, {.counts = std::array{static_cast<uint64_t>(*number)}});
  }
}

void MetricBuilder::PutSummary(const vmpulse_family_spec& spec, std::optional<int64_t> count,
                               std::optional<double> sum, const LabelValues& labels) {
  if (count && sum) Add(spec, labels, {*sum, std::array{static_cast<uint64_t>(*count)}});
}

void MetricBuilder::Add(const vmpulse_family_spec& spec, const LabelValues& labels,
                        Numbers numbers) {
  const auto index = static_cast<size_t>(std::ranges::find(specs_, &spec) - specs_.begin());
  if (index == specs_.size()) {
    std::vector<std::string_view> names;
    for (const vmpulse_label& label : segment::LabelsOf(spec)) names.emplace_back(label.name);
    set_.families.emplace_back(spec.name, spec.help, segment::TypeOf(spec), names);
    specs_.push_back(&spec);
  }
  set_.families[index].Add(labels, static_cast<uint32_t>(set_.cells.size()), series_count_++);
  EncodeValue(segment::TypeOf(spec), numbers, set_.cells);
}

MetricSet MetricBuilder::Finish() && {
  for (MetricFamily& family : set_.families) family.Sort();
  return std::move(set_);
}

}  // namespace vmpulse

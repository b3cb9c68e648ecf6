#include "model/metric_builder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "format/family_spec.h"

namespace vmpulse {

void MetricBuilder::Put(const vmpulse_family_spec& spec, std::optional<int64_t> number,
                        const Values& values) {
  if (!number) return;
  if (spec.type != VMPULSE_COUNTER) {
    PutReal(spec, static_cast<double>(*number), values);
  } else if (*number >= 0) {
    Add(spec, values, {static_cast<uint64_t>(*number)});
  }
}

void MetricBuilder::PutReal(const vmpulse_family_spec& spec, std::optional<double> number,
                            const Values& values) {
  if (!number) return;
  if (spec.type == VMPULSE_COUNTER) {
    Add(spec, values, {static_cast<uint64_t>(*number)});
  } else if (spec.type == VMPULSE_FRACTIONAL_COUNTER) {
    Add(spec, values, {std::bit_cast<uint64_t>(*number)});
  } else {
    Add(spec, values, {segment::EncodeLevel(*number)});
  }
}

void MetricBuilder::PutSummary(const vmpulse_family_spec& spec, std::optional<int64_t> count,
                               std::optional<double> sum, const Values& values) {
  if (count && sum) {
    Add(spec, values, {std::bit_cast<uint64_t>(*sum), static_cast<uint64_t>(*count)});
  }
}

void MetricBuilder::Add(const vmpulse_family_spec& spec, const Values& values,
                        std::initializer_list<uint64_t> cells) {
  const auto index = static_cast<size_t>(std::ranges::find(specs_, &spec) - specs_.begin());
  if (index == specs_.size()) {
    Values names;
    for (const vmpulse_label& label : segment::LabelsOf(spec)) names.emplace_back(label.name);
    set_.families.emplace_back(spec.name, spec.help, segment::TypeOf(spec), names);
    specs_.push_back(&spec);
  }
  set_.families[index].Add(values, static_cast<uint32_t>(set_.cells.size()), series_count_++);
  set_.cells.insert(set_.cells.end(), cells);
}

MetricSet MetricBuilder::Finish() && {
  for (MetricFamily& family : set_.families) family.Sort();
  return std::move(set_);
}

}  // namespace vmpulse
